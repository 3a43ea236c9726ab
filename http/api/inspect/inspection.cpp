#include "http/api/inspect/inspection.hpp"

#include "actors/services/search/copy_choice.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/shards/shards.hpp"
#include "base/units.hpp"
#include "search/query/syntax/uri_query.hpp"

namespace troupe {
namespace {

/// `text` is JSON, which would otherwise nest deeper here than in its request.
QueryPtr parse_ordered_query(Node& node, const Json& text) {
  return text.is_null() ? nullptr : parse_query(Json::parse(text.string()), *node.searches().parse_context());
}

ShardReader ordered_reader(const Node& node, const ClusterState& state, Json& order) {
  const IndexEntry* index = state.same_index({.name = order["index"].string(), .uuid = order["uuid"].string()});
  if (index == nullptr) throw index_not_found(order["index"].string());
  return in_sync_reader(node, *index, order["shard"].as_int());
}

}  // namespace

Json inspected_query(const Request& request) {
  const Json body = request.json();
  if (body.is_null()) return uri_query([&](std::string_view name) { return request.param(name); });
  for (const JsonMember& member : body.members()) {
    if (member.key != "query") throw parsing_error("request does not support [{}]", member.key);
  }
  return body.members().empty() ? Json() : body.members()[0].value;
}

Json inspect_shard(const NodePart& part, Request& request, const IndexTarget& target, std::uint32_t shard,
                   const Json& query, bool rewrite) {
  const IndexMetadata& index = *target.index.metadata;
  Json order = Json::object(
      {{"index", index.name}, {"uuid", index.uuid}, {"shard", shard}, {"query", query.dump()}, {"rewrite", rewrite}});
  if (!target.filter.is_null()) order["filter"] = target.filter.dump();
  Result<Json> result;
  for (const std::string& holder :
       choose_copies(request.node(), target.index, shard, std::string(request.text("preference")))) {
    result = std::move(part.gather(request, {holder}, order.dump()).front().part);
    if (result.ok()) break;
  }
  return result.value_or_throw();
}

InspectedShard::InspectedShard(Node& node, Json order)
    : state_(node.state()),
      query_(parse_ordered_query(node, order["query"])),
      filter_query_(parse_ordered_query(node, order["filter"])),
      reader_(ordered_reader(node, *state_, order)),
      context_(reader_, state_->settings, node.request_memory(), now_millis()) {
  context_.shows_expansions = !filter_query_ && order["rewrite"].as_bool();
  if (filter_query_) filter_ = filter_query_->weigh(context_, Scoring::none());
  context_.restrict_to(filter_);
}

bool InspectedShard::shows(const SegmentView& view, DocId doc) const {
  return !filter_ || filter_->explain(view, doc).matched;
}

WeightPtr InspectedShard::weigh(Scoring scoring) {
  WeightPtr weight = query_->weigh(context_, scoring);
  if (!filter_) return weight;
  return bool_weight({.must = {std::move(weight)}, .filter = {filter_}});
}

}  // namespace troupe
