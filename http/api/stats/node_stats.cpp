// `_nodes/stats` and `_cluster/stats`.

#include <algorithm>

#include "actors/services/stats/stats_service.hpp"
#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/api/stats/figures.hpp"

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

Json breaker_figures(const NodeStats::Budget& budget) {
  return Json::object(
      {{"limit_size_in_bytes", budget.limit}, {"estimated_size_in_bytes", budget.used}, {"tripped", budget.tripped}});
}

/// All but `indices`.
Json node_sections(const NodeStats& node) {
  const NodeStats::Http& http = node.http;
  const MachineStats& machine = node.machine;
  const Json load = Json::object({{"1m", machine.load[0]}, {"5m", machine.load[1]}, {"15m", machine.load[2]}});
  Json volume = disk_figures(machine);
  volume["path"] = node.info.data_path;
  volume["flood_stage"] = Json::object({{"reached", node.disk.flooded},
                                        {"headroom_in_bytes", node.disk.headroom_bytes},
                                        {"refused_batches", node.disk.refusals}});
  return Json::object(
      {{"os", Json::object({{"cpu", Json::object({{"percent", machine.cpu_percent}, {"load_average", load}})},
                            {"mem", memory_figures(machine)},
                            {"swap", space_figures(machine.swap_bytes, machine.free_swap_bytes)}})},
       {"process", Json::object({{"uptime_in_millis", node.uptime_millis},
                                 {"open_file_descriptors", machine.open_files},
                                 {"max_file_descriptors", machine.max_open_files},
                                 {"cpu", Json::object({{"percent", machine.process_cpu_percent},
                                                       {"total_in_millis", machine.process_cpu_millis}})},
                                 {"mem", Json::object({{"total_virtual_in_bytes", machine.virtual_bytes},
                                                       {"resident_in_bytes", machine.resident_bytes},
                                                       {"heap_in_bytes", machine.heap_bytes}})}})},
       {"fs", Json::object({{"total", disk_figures(machine)}, {"data", Json::array({volume})}})},
       {"http", Json::object({{"current_open", http.open_connections},
                              {"total_opened", http.total_connections},
                              {"running_requests", http.running_requests},
                              {"rejected", http.rejected}})},
       {"breakers", Json::object({{"request", breaker_figures(node.request_memory)},
                                  {"in_flight_requests", breaker_figures(node.body_memory)}})},
       {"actors", Json::object({{"count", node.actors}})}});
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

Json node_index_figures(const NodeStats& node, const FigureChoice& choice, std::string_view level) {
  Json json = figures_json(node.figures, choice);
  if (level == "node") return json;
  Json::Object parts;
  for (const auto& [index, shards] : node.by_shard) {
    ShardFigures sum;
    Json listed = Json::array();
    for (const auto& [shard, figures] : shards) {
      sum += figures;
      if (level == "shards") listed.push_back(Json::object({{std::to_string(shard), figures_json(figures, choice)}}));
    }
    parts.push_back({index, level == "shards" ? std::move(listed) : figures_json(sum, choice)});
    checkpoint();
  }
  json[level] = std::move(parts);
  return json;
}

Response get_node_stats(Request& request) {
  std::vector<std::string> metrics = request.list("metric");
  check_node_metrics(metrics, node_sections({}));
  const auto wants = [&](std::string_view name) {
    return metrics.empty() || std::ranges::count(metrics, "_all") + std::ranges::count(metrics, name) > 0;
  };
  NodeStatsChoice choice;
  std::string_view level;
  if (wants("indices")) {
    choice.figures = read_figure_choice(request, "index_metric");
    level = request.one_of("level", {"node", "indices", "shards"});
    choice.by_shard = level != "node";
  }
  const auto describe = [&](const NodeStats& node, Json& out) {
    out["timestamp"] = node.timestamp_millis;
    if (choice.figures) out["indices"] = node_index_figures(node, *choice.figures, level);
    Json sections = node_sections(node);
    for (auto& [name, section] : sections.members()) {
      if (wants(name)) out[name] = std::move(section);
    }
  };
  return figures_response(
      request,
      nodes_json(request.cluster(), request.services().stats.node_stats(request.text("node_id"), choice), describe));
}

/// The sum over the nodes that have answered.
Json capacity_json(const std::vector<NodeReply<NodeStats>>& replies) {
  std::size_t count = 0;
  std::size_t loops = 0;
  MachineStats sum;
  for (const auto& [node, reply] : replies) {
    if (!reply.ok()) continue;
    ++count;
    loops += reply.value.info.loops;
    sum.process_cpu_percent += reply.value.machine.process_cpu_percent;
    for (const auto bytes : {&MachineStats::memory_bytes, &MachineStats::free_memory_bytes, &MachineStats::disk_bytes,
                             &MachineStats::free_disk_bytes, &MachineStats::available_disk_bytes})
      sum.*bytes += reply.value.machine.*bytes;
  }
  return Json::object(
      {{"count", Json::object({{"total", count}, {"cluster_manager", count}, {"master", count}, {"data", count}})},
       {"os", Json::object(
                  {{"allocated_processors", loops}, {"mem", space_figures(sum.memory_bytes, sum.free_memory_bytes)}})},
       {"process", Json::object({{"cpu", Json::object({{"percent", sum.process_cpu_percent}})}})},
       {"fs", disk_figures(sum)},
       {"versions", Json::array({api_version})}});
}

Response get_cluster_stats(Request& request) {
  const Services& services = request.services();
  const ClusterStatePtr state = request.state();
  const std::vector<IndexEntry> indices = state->all_indices();
  const Health health = services.health.of(indices);
  const FigureChoice choice{.sections = {"docs", "store", "fielddata", "query_cache", "completion", "segments"}};
  const CopyReports reports = services.stats.copies(indices, choice);
  Json figures = figures_json(reports.sum_of_all(false), choice);
  figures["docs"] = figures_json(reports.sum_of_all(true), choice)["docs"];
  figures["count"] = indices.size();
  const double replication = static_cast<double>(health.active - health.active_primaries) /
                             static_cast<double>(std::max<std::int64_t>(1, health.active_primaries));
  figures["shards"] =
      Json::object({{"total", health.active}, {"primaries", health.active_primaries}, {"replication", replication}});

  const auto nodes = services.stats.node_stats({}, {});
  Json json = nodes_json(services.cluster, nodes, [](const NodeStats& /*node*/, Json& /*out*/) {});
  json["cluster_uuid"] = state->cluster_uuid;
  json["timestamp"] = now_millis();
  json["status"] = health_name(health.status());
  json["indices"] = std::move(figures);
  json["nodes"] = capacity_json(nodes);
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
