// `_nodes/stats` and `_cluster/stats`.

#include <algorithm>

#include "actors/runtime/machine.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "http/api/cluster/health.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/copy_reports.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/server/http_stats.hpp"

namespace troupe {
namespace {

Json space_figures(std::uint64_t total, std::uint64_t free) {
  return Json::object({{"total_in_bytes", total}, {"free_in_bytes", free}, {"used_in_bytes", total - free}});
}

Json memory_figures(const MachineStats& machine) {
  Json json = space_figures(machine.memory_bytes, machine.free_memory_bytes);
  const std::uint64_t free_percent = percent_of(machine.free_memory_bytes, machine.memory_bytes);
  json["free_percent"] = free_percent;
  json["used_percent"] = 100 - free_percent;
  return json;
}

Json disk_figures(const MachineStats& machine) {
  return Json::object({{"total_in_bytes", machine.disk_bytes},
                       {"free_in_bytes", machine.free_disk_bytes},
                       {"available_in_bytes", machine.available_disk_bytes}});
}

Json breaker_figures(const MemoryBudget& budget) {
  return Json::object({{"limit_size_in_bytes", budget.limit()},
                       {"estimated_size_in_bytes", budget.used()},
                       {"tripped", budget.tripped()}});
}

/// All but `indices`, which has to ask the shards.
Json node_sections(const Request& request) {
  const Node& node = request.node();
  const HttpStats& http = request.http();
  const MachineStats machine = MachineStats::read(node.options().data_path);
  const Json load = Json::object({{"1m", machine.load[0]}, {"5m", machine.load[1]}, {"15m", machine.load[2]}});
  Json volume = disk_figures(machine);
  volume["path"] = node.options().data_path;
  return Json::object(
      {{"os", Json::object({{"cpu", Json::object({{"percent", machine.cpu_percent}, {"load_average", load}})},
                            {"mem", memory_figures(machine)},
                            {"swap", space_figures(machine.swap_bytes, machine.free_swap_bytes)}})},
       {"process", Json::object({{"uptime_in_millis", now_millis() - node.start_millis()},
                                 {"open_file_descriptors", machine.open_files},
                                 {"max_file_descriptors", machine.max_open_files},
                                 {"cpu", Json::object({{"percent", machine.process_cpu_percent},
                                                       {"total_in_millis", machine.process_cpu_millis}})},
                                 {"mem", Json::object({{"total_virtual_in_bytes", machine.virtual_bytes},
                                                       {"resident_in_bytes", machine.resident_bytes},
                                                       {"heap_in_bytes", machine.heap_bytes}})}})},
       {"fs", Json::object({{"total", disk_figures(machine)}, {"data", Json::array({volume})}})},
       {"http", Json::object({{"current_open", http.open_connections.load()},
                              {"total_opened", http.total_connections.load()},
                              {"running_requests", http.running_requests.load()},
                              {"rejected", http.rejected.load()}})},
       {"breakers", Json::object({{"request", breaker_figures(node.request_memory())},
                                  {"in_flight_requests", breaker_figures(http.body_memory)}})},
       {"actors", Json::object({{"count", node.runtime().actor_count()}})}});
}

/// Sections that OpenSearch has and Troupe lacks may be asked for, and are left out.
void check_node_metrics(std::vector<std::string>& metrics, const Json& sections) {
  const auto absent =
      split_list("jvm,thread_pool,transport,script,script_cache,discovery,ingest,adaptive_selection,indexing_pressure");
  for (std::string& metric : metrics) {
    if (metric == "breaker") metric = "breakers";
    if (metric == "_all" || metric == "indices" || sections.find(metric) || std::ranges::count(absent, metric) > 0)
      continue;
    throw illegal_argument("request contains unrecognized metric: [{}]", metric);
  }
}

Json node_index_figures(const Request& request) {
  const FigureChoice choice = FigureChoice::of(request, "index_metric");
  const std::string_view level = request.one_of("level", {"node", "indices", "shards"});
  const ShardCensus survey(all_indices(*request.node().state()));
  Json json = sum_figures(survey.shards, choice);
  if (level == "node") return json;
  Json::Object parts;
  survey.for_each_index([&](const IndexEntry& index, std::span<const ShardCensus::Shard> shards) {
    Json part = level == "indices" ? sum_figures(shards, choice) : Json::array();
    for (std::size_t i = 0; level == "shards" && i < shards.size(); ++i) {
      if (shards[i].stats)
        part.push_back(Json::object({{std::to_string(i), sum_figures(shards.subspan(i, 1), choice)}}));
    }
    parts.push_back({index.metadata->name, std::move(part)});
  });
  json[level] = std::move(parts);
  return json;
}

Json own_node_stats(Request& request) {
  Json sections = node_sections(request);
  std::vector<std::string> metrics = request.list("metric");
  check_node_metrics(metrics, sections);
  const auto wants = [&](std::string_view name) {
    return metrics.empty() || std::ranges::count(metrics, "_all") + std::ranges::count(metrics, name) > 0;
  };
  Json json = node_identity(request.node(), request.node().id());
  json["timestamp"] = now_millis();
  if (wants("indices")) json["indices"] = node_index_figures(request);
  for (auto& [name, section] : sections.members()) {
    if (wants(name)) json[name] = std::move(section);
  }
  return json;
}

const NodePart node_stats_part("stats", own_node_stats);

Response get_node_stats(Request& request) {
  const Node& node = request.node();
  return figures_response(
      request, nodes_envelope(node, node_stats_part.gather(request, select_nodes(node, request.text("node_id")))));
}

Json own_node_capacity(Request& request) {
  const MachineStats machine = MachineStats::read(request.node().options().data_path);
  const Json os = Json::object({{"allocated_processors", request.node().runtime().loop_count()},
                                {"mem", space_figures(machine.memory_bytes, machine.free_memory_bytes)}});
  return Json::object({{"count", Json::object({{"total", 1}, {"cluster_manager", 1}, {"master", 1}, {"data", 1}})},
                       {"os", os},
                       {"process", Json::object({{"cpu", Json::object({{"percent", machine.process_cpu_percent}})}})},
                       {"fs", disk_figures(machine)}});
}

const NodePart node_capacity_part("capacity", own_node_capacity);

Response get_cluster_stats(Request& request) {
  const ClusterStatePtr state = request.node().state();
  const std::vector<IndexEntry> indices = all_indices(*state);
  const Health health = Health::of(request.node(), indices);
  const FigureChoice choice{.sections = {"docs", "store", "fielddata", "query_cache", "completion", "segments"}};
  const CopyReports reports(request, indices, choice);
  Json figures = reports.sum(nullptr, false);
  figures["docs"] = reports.sum(nullptr, true)["docs"];
  figures["count"] = indices.size();
  const double replication = static_cast<double>(health.active - health.active_primaries) /
                             static_cast<double>(std::max<std::int64_t>(1, health.active_primaries));
  figures["shards"] =
      Json::object({{"total", health.active}, {"primaries", health.active_primaries}, {"replication", replication}});

  const auto capacities = node_capacity_part.gather(request, select_nodes(request.node(), ""));
  Json nodes = Json::object();
  for (const NodePart::Reply& reply : capacities) {
    if (reply.part.ok()) add_figures(nodes, reply.part.value);
  }
  nodes["versions"] = Json::array({api_version});
  Json json = nodes_envelope(request.node(), capacities);
  json["cluster_uuid"] = state->cluster_uuid;
  json["timestamp"] = now_millis();
  json["status"] = health.status_name();
  json["indices"] = std::move(figures);
  json["nodes"] = std::move(nodes);
  return figures_response(request, std::move(json));
}

}  // namespace

void add_node_stats_routes(Routes& routes) {
  routes.push_back(
      {"GET",
       {"/_nodes/stats", "/_nodes/stats/{metric}", "/_nodes/stats/{metric}/{index_metric}", "/_nodes/{node_id}/stats",
        "/_nodes/{node_id}/stats/{metric}", "/_nodes/{node_id}/stats/{metric}/{index_metric}"},
       figure_params + "level,~timeout",
       get_node_stats});
  routes.push_back({"GET", {"/_cluster/stats"}, "~flat_settings,~timeout", get_cluster_stats});
}

}  // namespace troupe
