// `_stats`, `_segments` and `_recovery`.

#include <algorithm>

#include "http/api/cluster/topology.hpp"
#include "http/api/stats/copy_reports.hpp"
#include "http/api/stats/endpoints.hpp"

namespace troupe {
namespace {

std::vector<IndexEntry> indices_to_survey(const Request& request, bool forbid_closed = true) {
  const IndicesOptions defaults{.forbid_closed = forbid_closed, .access = Access::read_metadata};
  return resolve_entries(*request.node().state(), request.text("index"), request.indices_options(defaults));
}

/// `{"0": [copy, ...], ...}`; `describe` gives a copy's members after its routing.
Json copies_by_shard(std::span<const CopyReport> copies, Json (*describe)(CopyReport)) {
  Json by_shard = Json::object();
  for (const CopyReport& copy : copies) {
    Json json = describe(copy);
    const Json routing = Json::object({{"state", "STARTED"}, {"primary", copy.primary}, {"node", copy.node}});
    json.members().insert(json.members().begin(), {"routing", routing});
    by_shard[std::to_string(copy.shard)].push_back(std::move(json));
  }
  return by_shard;
}

Json describe_figures(CopyReport copy) {
  for (const char* name : {"commit", "seq_no"}) copy.figures[name] = std::move(copy.storage[name]);
  return std::move(copy.figures);
}

Response get_index_stats(Request& request) {
  const FigureChoice choice = FigureChoice::of(request, "metric");
  const std::string_view level = request.one_of("level", {"indices", "cluster", "shards"});
  const auto indices = indices_to_survey(request, request.flag("forbid_closed_indices", true));
  if (request.flag("include_unloaded_segments", false) &&
      std::ranges::count(indices, nullptr, &IndexEntry::shards) > 0) {
    throw illegal_argument("[include_unloaded_segments] is not supported for a closed index");
  }
  const CopyReports reports(request, indices, choice);
  const auto add_sums = [&](const IndexEntry* index, Json& out) {
    out["primaries"] = reports.sum(index, true);
    out["total"] = reports.sum(index, false);
  };

  Json response = reports.summary.to_json();
  add_sums(nullptr, response["_all"]);
  if (level == "cluster") return figures_response(request, std::move(response));
  Json::Object by_index;
  for (const IndexEntry& index : indices) {
    Json json = Json::object({{"uuid", index.metadata->uuid}});
    add_sums(&index, json);
    if (level == "shards") json["shards"] = copies_by_shard(reports.of(index), describe_figures);
    by_index.push_back({index.metadata->name, std::move(json)});
  }
  response["indices"] = std::move(by_index);
  return figures_response(request, std::move(response));
}

Json describe_segments(CopyReport copy) {
  Json::Object& segments = copy.storage["segments"].members();
  const auto committed =
      std::ranges::count_if(segments, [](JsonMember& one) { return one.value["committed"].as_bool(); });
  return Json::object(
      {{"num_committed_segments", committed}, {"num_search_segments", segments.size()}, {"segments", segments}});
}

Response get_segments(Request& request) {
  const auto indices = indices_to_survey(request);
  const CopyReports reports(request, indices, {.sections = {"docs"}});
  Json::Object by_index;
  for (const IndexEntry& index : indices) {
    by_index.push_back(
        {index.metadata->name, Json::object({{"shards", copies_by_shard(reports.of(index), describe_segments)}})});
  }
  Json response = reports.summary.to_json();
  response["indices"] = std::move(by_index);
  return figures_response(request, std::move(response));
}

Response get_recovery(Request& request) {
  const Node& node = request.node();
  const auto indices = indices_to_survey(request);
  const CopyReports reports(request, indices, {.sections = {"docs"}});
  Json response = Json::object();
  for (const IndexEntry& index : indices) {
    const auto add = [&](std::uint32_t shard, const std::string& id, bool primary, std::string_view stage) -> Json& {
      const bool is_new = index.metadata->settings.integer("index.creation_date", 0) >= node.start_millis();
      Json target = node_identity(node, id);
      target["id"] = id;
      Json& shards = response[index.metadata->name]["shards"];
      shards.push_back(Json::object({{"id", shard},
                                     {"type", !primary ? "PEER"
                                              : is_new ? "EMPTY_STORE"
                                                       : "EXISTING_STORE"},
                                     {"stage", stage},
                                     {"primary", primary},
                                     {"target", std::move(target)}}));
      return shards.items().back();
    };
    for (std::uint32_t shard = 0; index.placement && shard < index.metadata->shard_count; ++shard) {
      for (const ShardCopy& copy : (*index.placement)[shard].copies) {
        if (copy.state == ShardCopy::State::recovering) add(shard, copy.node, false, "INDEX");
      }
    }
    if (request.flag("active_only", false)) continue;
    for (const CopyReport& copy : reports.of(index)) {
      const Json& replayed = *copy.storage.find("replayed");
      add(copy.shard, copy.node, copy.primary, "DONE")["translog"] =
          Json::object({{"recovered", replayed}, {"total", replayed}, {"percent", "100.0%"}});
    }
  }
  return Response::json(response);
}

}  // namespace

void add_index_stats_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_stats", "/_stats/{metric}", "/{index}/_stats", "/{index}/_stats/{metric}"},
                    indices_params + figure_params + "level,forbid_closed_indices,include_unloaded_segments",
                    get_index_stats});
  routes.push_back({"GET", {"/_segments", "/{index}/_segments"}, indices_params + "~verbose", get_segments});
  routes.push_back(
      {"GET", {"/_recovery", "/{index}/_recovery"}, indices_params + "~detailed,active_only", get_recovery});
}

}  // namespace troupe
