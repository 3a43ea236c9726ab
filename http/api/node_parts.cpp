#include "http/api/node_parts.hpp"

#include "actors/net/on_behalf.hpp"

namespace troupe {
namespace {

std::vector<const NodePart*>& registered_node_parts() {
  static std::vector<const NodePart*> parts;
  return parts;
}

}  // namespace

NodePart::NodePart(std::string name, Json (*make)(Request&)) : name_("part/" + std::move(name)), make_(make) {
  registered_node_parts().push_back(this);
}

std::vector<NodePart::Reply> NodePart::gather(Request& request, const std::vector<std::string>& nodes,
                                              const std::string& input) const {
  std::vector<Reply> replies;
  std::vector<std::function<void()>> asks;
  replies.reserve(nodes.size());
  asks.reserve(nodes.size());
  Json call = Json::object({{"opaque_id", request.opaque_id()}, {"input", input}, {"params", Json::array()}});
  for (const auto& [name, value] : request.params()) call["params"].push_back(Json::array({name, value}));
  for (const std::string& node : nodes) {
    asks.emplace_back([&, &reply = replies.emplace_back(Reply{node})] {
      try {
        if (reply.node != request.node().id()) {
          reply.part = Json::parse(request.node().peers()->call(call_on_behalf(reply.node, name_, call.dump())));
        } else {
          Request own(request.node(), request.http(),
                      {.headers = {{"x-opaque-id", request.opaque_id()}}, .body = input}, request.params());
          reply.part = make_(own);
        }
      } catch (const Error& error) {
        reply.part = error;
      }
    });
  }
  this_job::in_parallel(std::move(asks));
  // What is wrong with the request is not one node's failure.
  for (const Reply& reply : replies) {
    if (const auto& error = reply.part.error; error && error->status < 500) throw Error(*error);
  }
  return replies;
}

void NodePart::serve_all(Node& node, const HttpStats& http) {
  if (node.peers() == nullptr) return;
  for (const NodePart* part : registered_node_parts()) {
    serve_on_behalf(*node.peers(), part->name_, [&node, &http, part](std::string_view bytes) {
      Json call = Json::parse(bytes);
      NamedValues params;
      for (const Json& pair : call["params"].items())
        params.emplace_back(pair.items().at(0).string(), pair.items().at(1).string());
      Request request(node, http,
                      {.headers = {{"x-opaque-id", call["opaque_id"].string()}}, .body = call["input"].string()},
                      std::move(params));
      return part->make_(request).dump();
    });
  }
}

}  // namespace troupe
