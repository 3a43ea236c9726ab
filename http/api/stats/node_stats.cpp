// `_nodes/stats`.

#include <algorithm>

#include "actors/services/stats/stats_service.hpp"
#include "base/fiber.hpp"
#include "base/glob.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

Json breaker_figures(const NodeStats::Budget& budget) {
  return Json::object(
      {{"limit_size_in_bytes", budget.limit}, {"estimated_size_in_bytes", budget.used}, {"tripped", budget.tripped}});
}

/// Tools look for a node's memory and uptime here. There is no JVM, and so nothing collects garbage.
Json jvm_figures(const NodeStats& node) {
  const MachineStats& machine = node.machine;
  const Json never = Json::object({{"collection_count", 0}, {"collection_time_in_millis", 0}});
  return Json::object(
      {{"timestamp", node.timestamp_millis},
       {"uptime_in_millis", node.uptime_millis},
       {"mem", Json::object({{"heap_used_in_bytes", machine.heap_bytes},
                             {"heap_used_percent", percent_of(machine.heap_bytes, machine.memory_bytes)},
                             {"heap_committed_in_bytes", machine.heap_bytes},
                             {"heap_max_in_bytes", machine.memory_bytes},
                             {"pools", Json::object()}})},
       {"threads", Json::object({{"count", machine.threads}})},
       {"gc", Json::object({{"collectors", Json::object({{"young", never}, {"old", never}})}})}});
}

Json pool_figures(const NodeStats& node) {
  Json json = Json::object();
  for (const auto& [name, pool] : node.info.pools) {
    json[name] = Json::object({{"threads", pool.threads},
                               {"queue", pool.queue},
                               {"active", pool.active},
                               {"rejected", pool.rejected},
                               {"largest", pool.largest},
                               {"completed", pool.completed}});
  }
  return json;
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
       {"jvm", jvm_figures(node)},
       {"thread_pool", pool_figures(node)},
       {"fs", Json::object({{"total", disk_figures(machine)}, {"data", Json::array({volume})}})},
       {"http", Json::object({{"current_open", http.open_connections},
                              {"total_opened", http.total_connections},
                              {"running_requests", http.running_requests},
                              {"rejected", http.rejected}})},
       {"breakers", Json::object({{"request", breaker_figures(node.request_memory)},
                                  {"in_flight_requests", breaker_figures(node.body_memory)}})},
       {"ingest", node.ingest},
       {"actors", Json::object({{"count", node.actors}})}});
}

/// Sections that OpenSearch has and Troupe lacks may be asked for, and are left out.
void check_node_metrics(std::vector<std::string>& metrics, const Json& sections) {
  const auto absent = split_list(
      "transport,script,script_cache,discovery,adaptive_selection,indexing_pressure,admission_control,caches,cluster_"
      "manager_throttling,file_cache,repositories,resource_usage_stats,search_backpressure,search_pipeline,segment_"
      "replication_backpressure,shard_indexing_pressure,task_cancellation,weighted_routing");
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

}  // namespace

void add_node_stats_routes(Routes& routes) {
  routes.push_back(
      {"GET",
       {"/_nodes/stats", "/_nodes/stats/{metric}", "/_nodes/stats/{metric}/{index_metric}", "/_nodes/{node_id}/stats",
        "/_nodes/{node_id}/stats/{metric}", "/_nodes/{node_id}/stats/{metric}/{index_metric}"},
       figure_params + "level,~timeout",
       get_node_stats});
}

}  // namespace troupe
