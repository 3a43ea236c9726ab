#include "actors/services/transforms/source_view.hpp"

namespace troupe {
namespace {

/// Each search renews it.
constexpr std::chrono::minutes view_keep_alive{5};

IndicesOptions source_options(const Transform& transform) { return {.ignore_unavailable = transform.continuous}; }

}  // namespace

std::vector<IndexEntry> source_indices(const ClusterState& state, const Transform& transform) {
  return resolve_entries(state, transform.source_index, source_options(transform));
}

SourceView::~SourceView() {
  if (!point_in_time_.empty()) searches_.release(point_in_time_);
}

void SourceView::freeze() {
  point_in_time_ =
      searches_.open_point_in_time({transform_.source_index, source_options(transform_)}, view_keep_alive).id;
}

Json SourceView::aggregate(Json query, Json aggregation) const {
  Search search{.body = Json::object({{"size", 0}, {"track_total_hits", false}}),
                .options = {.internal = true, .allow_partial_results = false, .request_cache = false}};
  search.body["query"] = std::move(query);
  search.body["aggs"]["result"] = std::move(aggregation);
  if (point_in_time_.empty()) {
    search.shards = {transform_.source_index, source_options(transform_)};
  } else {
    search.body["pit"] =
        Json::object({{"id", point_in_time_}, {"keep_alive", fmt::format("{}m", view_keep_alive.count())}});
  }
  const SearchResult result = searches_.search(std::move(search));
  if (result.timed_out) throw rejected("the search of transform [{}] timed out", transform_.id);
  return result.aggregations.empty() ? Json() : std::move(Json::parse(result.aggregations)["result"]);
}

}  // namespace troupe
