// `_stats` and `_segments`.

#include <algorithm>

#include "actors/services/stats/stats_service.hpp"
#include "http/api/shards_json.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

std::vector<IndexEntry> indices_to_survey(const Request& request, bool forbid_closed = true) {
  const IndicesOptions defaults{.forbid_closed = forbid_closed, .access = Access::read_metadata};
  return resolve_entries(*request.state(), request.text("index"), request.indices_options(defaults));
}

/// `{"0": [copy, ...], ...}`; `describe` gives a copy's members after its routing.
Json copies_by_shard(std::span<const CopyReport> copies, const std::function<Json(const CopyReport&)>& describe) {
  Json by_shard = Json::object();
  for (const CopyReport& copy : copies) {
    Json json = describe(copy);
    const Json routing = Json::object({{"state", "STARTED"}, {"primary", copy.primary}, {"node", copy.node}});
    json.members().insert(json.members().begin(), {"routing", routing});
    by_shard[std::to_string(copy.shard)].push_back(std::move(json));
  }
  return by_shard;
}

Json describe_figures(const FigureChoice& choice, const CopyReport& copy) {
  const StorageStats& storage = copy.storage;
  Json json = figures_json(copy.figures, choice);
  json["commit"] = Json::object({{"id", storage.commit_id},
                                 {"generation", storage.commit_generation},
                                 {"user_data", Json::object()},
                                 {"num_docs", storage.commit_docs}});
  json["seq_no"] = Json::object({{"max_seq_no", storage.max_seq_no},
                                 {"local_checkpoint", storage.durable_seq_no},
                                 {"global_checkpoint", storage.durable_seq_no}});
  return json;
}

Response get_index_stats(Request& request) {
  FigureChoice choice = read_figure_choice(request, "metric");
  choice.unloaded_segments = request.flag("include_unloaded_segments", false);
  const std::string_view level = request.one_of("level", {"indices", "cluster", "shards"});
  const auto indices = indices_to_survey(request, request.flag("forbid_closed_indices", true));
  const CopyReports reports = request.services().stats.copies(indices, choice);

  Json response = shards_json(reports.summary);
  response["_all"] = Json::object({{"primaries", figures_json(reports.sum_of_all(true), choice)},
                                   {"total", figures_json(reports.sum_of_all(false), choice)}});
  if (level == "cluster") return figures_response(request, std::move(response));
  Json::Object by_index;
  for (const IndexEntry& index : indices) {
    Json json = Json::object({{"uuid", index.metadata->uuid},
                              {"primaries", figures_json(reports.sum(index, true), choice)},
                              {"total", figures_json(reports.sum(index, false), choice)}});
    if (level == "shards")
      json["shards"] = copies_by_shard(reports.of(index), std::bind_front(describe_figures, choice));
    by_index.push_back({index.metadata->name, std::move(json)});
  }
  response["indices"] = std::move(by_index);
  return figures_response(request, std::move(response));
}

Json describe_segments(const CopyReport& copy) {
  Json::Object segments;
  for (const SegmentStats& segment : copy.storage.segments) {
    segments.push_back({segment_name(segment), Json::object({{"generation", segment.number},
                                                             {"num_docs", segment.docs},
                                                             {"deleted_docs", segment.deleted_docs},
                                                             {"size_in_bytes", segment.bytes},
                                                             {"memory_in_bytes", 0},
                                                             {"committed", segment.committed},
                                                             {"search", true},
                                                             {"version", api_lucene_version},
                                                             {"compound", true},
                                                             {"attributes", Json::object()}})});
    for (const IndexSort::Key& key : segment.sort.keys) {
      segments.back().value["sort"].push_back(Json::object({{"field", key.field},
                                                            {"mode", key.by_greatest ? "max" : "min"},
                                                            {"missing", key.missing_first ? "_first" : "_last"},
                                                            {"reverse", key.descending}}));
    }
  }
  const auto committed = std::ranges::count(copy.storage.segments, true, &SegmentStats::committed);
  return Json::object(
      {{"num_committed_segments", committed}, {"num_search_segments", segments.size()}, {"segments", segments}});
}

Response get_segments(Request& request) {
  const auto indices = indices_to_survey(request);
  const CopyReports reports = request.services().stats.copies(indices, {.sections = {"docs"}});
  Json::Object by_index;
  for (const IndexEntry& index : indices) {
    by_index.push_back(
        {index.metadata->name, Json::object({{"shards", copies_by_shard(reports.of(index), describe_segments)}})});
  }
  Json response = shards_json(reports.summary);
  response["indices"] = std::move(by_index);
  return figures_response(request, std::move(response));
}

}  // namespace

void add_index_stats_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_stats", "/_stats/{metric}", "/{index}/_stats", "/{index}/_stats/{metric}"},
                    indices_params + figure_params + "level,forbid_closed_indices,include_unloaded_segments",
                    get_index_stats});
  routes.push_back({"GET", {"/_segments", "/{index}/_segments"}, indices_params + "~verbose", get_segments});
}

}  // namespace troupe
