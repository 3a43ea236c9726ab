#include <algorithm>

#include "actors/services/search/search_service.hpp"
#include "actors/shards/preference.hpp"
#include "base/json_fields.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"

namespace troupe {
namespace {

/// A filter as OpenSearch prints it back: `term` in its long form, and with the defaults of `term` and `bool`.
Json filter_in_full(Json query) {
  if (Json* term = query.find("term"); term != nullptr && term->members().size() == 1) {
    Json& options = term->members().front().value;
    if (!options.is_object()) options = Json::object({{"value", options}});
    if (options.find("boost") == nullptr) options["boost"] = 1.0;
  } else if (Json* boolean = query.find("bool")) {
    for (const char* occur : {"must", "filter", "must_not", "should"}) {
      Json* clauses = boolean->find(occur);
      if (clauses == nullptr) continue;
      if (!clauses->is_array()) *clauses = Json::array({*clauses});
      for (Json& clause : clauses->items()) clause = filter_in_full(std::move(clause));
    }
    if (boolean->find("adjust_pure_negative") == nullptr) (*boolean)["adjust_pure_negative"] = true;
    if (boolean->find("boost") == nullptr) (*boolean)["boost"] = 1.0;
  }
  return query;
}

std::vector<std::uint32_t> requested_shards(const Request& request, const IndexTarget& target) {
  std::vector<std::uint32_t> shards = routed_shards(target, request.list("routing"));
  const Preference preference(std::string(request.text("preference")));
  std::erase_if(shards, [&](std::uint32_t shard) { return !preference.includes(shard); });
  return shards;
}

/// Leaves the copies that a search would try, in its order.
void apply_preference(const Request& request, const IndexEntry& index, std::uint32_t shard, Json::Array& copies) {
  if (copies.empty()) return;
  Json::Array preferred;
  for (const std::string& node :
       request.services().searches.preferred_copies(index, shard, std::string(request.text("preference")))) {
    std::ranges::copy_if(copies, std::back_inserter(preferred),
                         [&](const Json& copy) { return *copy.find("node") == node; });
  }
  copies = std::move(preferred);
}

struct ShardSlice {
  /// With fewer shards than slices, several slices share one.
  bool reads(std::size_t position, std::size_t shard_count) const {
    return max >= shard_count ? id % shard_count == position : position % max == id;
  }

  std::size_t id = 0;
  std::size_t max = 1;
};

ShardSlice parse_shard_slice(const Json& body) {
  if (body.is_null()) return {};
  JsonFields outer(body, "search_shards");
  const Json* slice = outer.take("slice");
  outer.finish();
  if (slice == nullptr) return {};
  JsonFields fields(*slice, "slice");
  const std::int32_t id = fields.require("id").as_int();
  const std::int32_t max = fields.require("max").as_int();
  fields.take("field");
  fields.finish();
  if (id < 0 || max <= std::max(id, 1)) throw illegal_argument("[slice] needs 0 <= id < max, and max greater than 1");
  return {static_cast<std::size_t>(id), static_cast<std::size_t>(max)};
}

Response search_shards(Request& request) {
  const ShardSlice slice = parse_shard_slice(request.json());
  const IndicesOptions options = request.indices_options({.ignore_unavailable = true, .access = Access::read_metadata});
  Json indices = Json::object();
  Json nodes = Json::object();
  Json groups = Json::array();
  const ClusterStatePtr state = request.state();
  for (const IndexTarget& target : resolve_indices(*state, request.text("index"), options)) {
    Json& described = indices[target.index.metadata->name] = Json::object();
    for (const std::string& alias : target.aliases) described["aliases"].push_back(alias);
    if (!target.filter.is_null()) described["filter"] = filter_in_full(target.filter);
    const std::vector<std::uint32_t> shards = requested_shards(request, target);
    for (std::size_t i = 0; i < shards.size(); ++i) {
      if (!slice.reads(i, shards.size())) continue;
      Json copies = shard_copies_json(request.services().health, *state, target.index, shards[i]);
      std::erase_if(copies.items(), [](const Json& copy) { return copy.find("node")->is_null(); });
      if (request.param("preference")) apply_preference(request, target.index, shards[i], copies.items());
      for (Json& copy : copies.items())
        nodes[copy["node"].string()] = node_process(request.cluster(), copy["node"].string());
      groups.push_back(std::move(copies));
    }
  }
  return Response::json(
      Json::object({{"nodes", std::move(nodes)}, {"indices", std::move(indices)}, {"shards", std::move(groups)}}));
}

}  // namespace

void add_search_shards_routes(Routes& routes) {
  routes.push_back({"GET,POST",
                    {"/_search_shards", "/{index}/_search_shards"},
                    indices_params + metadata_params + "routing,preference,~local",
                    search_shards});
}

}  // namespace troupe
