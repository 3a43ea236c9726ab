#include "actors/services/transforms/target_index.hpp"

#include <absl/cleanup/cleanup.h>

#include "actors/services/documents/document_service.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/transforms/group_state.hpp"
#include "actors/services/transforms/source_view.hpp"
#include "actors/services/transforms/target_mapping.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/fiber.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

Search target_search(const IndexMetadata& index, Json query, std::size_t size) {
  return {.shards = {.indices = index.name},
          .body = Json::object(
              {{"query", std::move(query)}, {"size", size}, {"sort", "_doc"}, {"seq_no_primary_term", true}}),
          .options = {.allow_partial_results = false}};
}

StoredGroups stored_groups(const SearchResult& result) {
  if (result.timed_out) throw rejected("the search of a transform's target timed out");
  StoredGroups groups;
  for (const SearchResult::FetchedHit& fetched : result.hits) {
    Json hit = fetched.to_json();
    const WriteCondition unchanged{WriteCondition::Kind::unchanged, hit["_seq_no"].as_long(),
                                   hit["_primary_term"].as_long()};
    groups[hit["_id"].string()] = {std::move(hit["_source"]), unchanged};
    checkpoint();
  }
  return groups;
}

}  // namespace

TargetIndex::TargetIndex(const TransformTools& tools, const Transform& transform)
    : tools_(tools), transform_(transform) {
  const ClusterStatePtr state = tools.cluster.state();
  if (!state->has_name(transform.target_index)) {
    try {
      tools.indices.create(transform.target_index,
                           IndexDefinition::from_json(target_definition(transform, source_indices(*state, transform))),
                           {.timeout = {}});
    } catch (const Error& error) {
      if (!error.is(index_exists)) throw;
    }
  }
  index_ = tools.indices.resolve_for_write(transform.target_index, false).index;
  if (transform.continuous && index_.metadata->mapping->field(GroupState::field) == nullptr)
    index_ = tools.indices.map_fields(index_.metadata->name, group_state_mapping());
}

void TargetIndex::refresh() const {
  tools_.shards.refresh_or_throw(resolve_entries(*tools_.cluster.state(), index_.metadata->name, {}));
}

StoredGroups TargetIndex::read(const Json::Array& ids) const {
  if (ids.empty()) return {};
  Json query;
  query["ids"]["values"] = ids;
  return stored_groups(tools_.searches.search(target_search(*index_.metadata, std::move(query), ids.size())));
}

void TargetIndex::scan(const std::function<bool(const StoredGroups&)>& take) const {
  constexpr std::chrono::minutes keep_alive{5};
  Search search = target_search(*index_.metadata, Json::object({{"match_all", Json::object()}}), transform_.page_size);
  search.scroll = keep_alive;
  SearchResult page = tools_.searches.search(std::move(search));
  const std::string scroll = page.scroll_id;
  const absl::Cleanup close = [&] { tools_.searches.release(scroll); };
  while (!page.hits.empty() && take(stored_groups(page))) page = tools_.searches.scroll(scroll, keep_alive);
}

void TargetIndex::write(const std::vector<Write>& writes) const {
  Bulk bulk;
  for (const auto& [id, document, condition] : writes) {
    bulk.items.push_back({.action = document.is_null() ? WriteAction::remove : WriteAction::index,
                          .index = transform_.target_index,
                          .id = id,
                          .source = document.is_null() ? std::string_view() : bulk.keep(document.dump()),
                          .condition = condition});
    checkpoint();
  }
  if (!bulk.items.empty()) tools_.documents.write(bulk);
  for (const BulkItem& item : bulk.items) {
    if (item.error) throw Error(*item.error);
  }
}

void check_target_keeps_states(const ClusterState& state, const Transform& transform) {
  const IndicesOptions if_any{.ignore_unavailable = true};
  const std::string probe = Json::object({{GroupState::field, ""}}).dump();
  for (const IndexEntry& index : resolve_entries(state, transform.target_index, if_any)) {
    if (Json::parse(index.metadata->mapping->source().visible(probe)).find(GroupState::field) != nullptr) continue;
    throw illegal_argument("a continuous transform needs [{}] in the [_source] of its target [{}]", GroupState::field,
                           index.metadata->name);
  }
}

}  // namespace troupe
