// `_cluster/stats`: sums over the chosen nodes, and the copies on them.

#include <algorithm>
#include <set>

#include "actors/services/stats/stats_service.hpp"
#include "base/glob.hpp"
#include "base/pacing.hpp"
#include "base/units.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/api/stats/feature_usage.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

using AnsweringNodes = std::map<std::string, const NodeStats*>;

/// Those of `known` that a parameter names; all by default.
std::vector<std::string> chosen_metrics(const Request& request, std::string_view param, std::string_view kind,
                                        std::string_view known) {
  std::vector<std::string> all = split_list(known);
  std::vector<std::string> named = request.list(param);
  if (named.empty() || request.text(param) == "_all") return all;
  for (const std::string& name : paced(named)) {
    if (name == "_all")
      throw illegal_argument("request contains _all and individual {}s [{}]", kind, request.text(param));
    if (std::ranges::count(all, name) == 0)
      throw illegal_argument("request contains unrecognized {}: [{}]", kind, name);
  }
  return named;
}

void move_chosen(Json sections, const std::vector<std::string>& chosen, Json& out) {
  for (auto& [name, section] : sections.members()) {
    if (std::ranges::count(chosen, name) > 0) out[name] = std::move(section);
  }
}

/// The number of nodes for each value of a property.
Json tally_json(const AnsweringNodes& nodes, std::string NodeInfo::*property, const std::string& key) {
  std::map<std::string, std::size_t> counts;
  for (const auto& [id, node] : nodes) ++counts[node->info.*property];
  Json json = Json::array();
  for (const auto& [value, count] : counts) json.push_back(Json::object({{key, value}, {"count", count}}));
  return json;
}

/// What each type of processor has done, in all pipelines on all nodes.
Json ingest_usage(const AnsweringNodes& nodes) {
  std::set<std::string> pipelines;
  Json by_type = Json::object();
  for (const auto& [id, node] : nodes) {
    for (const auto& [name, pipeline] : paced(node->ingest.find("pipelines")->members(), 32)) {
      pipelines.insert(name);
      for (const Json& entry : paced(pipeline.find("processors")->items(), 8)) {
        const Json& processor = entry.members().front().value;
        Json& sums = by_type[processor.find("type")->string()];
        for (const auto& [figure, value] : processor.find("stats")->members())
          sums[figure] = value.as_long() + (sums[figure].is_null() ? 0 : sums[figure].as_long());
      }
    }
  }
  return Json::object({{"number_of_pipelines", pipelines.size()}, {"processor_stats", std::move(by_type)}});
}

Json capacity_sections(const AnsweringNodes& nodes, bool can_grow) {
  std::size_t cores = 0;
  std::size_t loops = 0;
  std::int64_t longest_uptime = 0;
  std::multiset<std::uint64_t> open_files;
  MachineStats sum;
  for (const auto& [id, node] : nodes) {
    cores += node->info.available_processors;
    loops += node->info.loops;
    longest_uptime = std::max(longest_uptime, node->uptime_millis);
    open_files.insert(node->machine.open_files);
    sum.process_cpu_percent += node->machine.process_cpu_percent;
    for (const auto count : {&MachineStats::memory_bytes, &MachineStats::free_memory_bytes, &MachineStats::heap_bytes,
                             &MachineStats::disk_bytes, &MachineStats::free_disk_bytes,
                             &MachineStats::available_disk_bytes, &MachineStats::threads, &MachineStats::open_files})
      sum.*count += node->machine.*count;
  }
  if (open_files.empty()) open_files.insert(0);
  const Json descriptors = Json::object(
      {{"min", *open_files.begin()}, {"max", *open_files.rbegin()}, {"avg", sum.open_files / open_files.size()}});
  const Json own_kind = Json::object({{"troupe", nodes.size()}});
  return Json::object({{"os", Json::object({{"available_processors", cores},
                                            {"allocated_processors", loops},
                                            {"names", tally_json(nodes, &NodeInfo::os_name, "name")},
                                            {"pretty_names", tally_json(nodes, &NodeInfo::os_name, "pretty_name")},
                                            {"mem", memory_figures(sum)}})},
                       {"process", Json::object({{"cpu", Json::object({{"percent", sum.process_cpu_percent}})},
                                                 {"open_file_descriptors", descriptors}})},
                       {"jvm", Json::object({{"max_uptime_in_millis", longest_uptime},
                                             {"versions", Json::array()},
                                             {"mem", Json::object({{"heap_used_in_bytes", sum.heap_bytes},
                                                                   {"heap_max_in_bytes", sum.memory_bytes}})},
                                             {"threads", sum.threads}})},
                       {"fs", disk_figures(sum)},
                       {"plugins", Json::array()},
                       {"network_types", Json::object({{"transport_types", own_kind}, {"http_types", own_kind}})},
                       {"discovery_types", Json::object({{can_grow ? "etcd" : "single-node", nodes.size()}})},
                       {"packaging_types", Json::array({Json::object({{"type", "troupe"}, {"count", nodes.size()}})})},
                       {"ingest", ingest_usage(nodes)}});
}

Json indices_section(const Request& request, std::span<const IndexEntry> indices, const AnsweringNodes& nodes) {
  const FigureChoice choice{
      .sections = chosen_metrics(request, "index_metric", "index metric",
                                 "shards,docs,store,fielddata,query_cache,completion,segments,mappings,analysis")};
  CopyReports reports = request.services().stats.copies(indices, choice);
  std::size_t held = 0;
  for (auto& [name, copies] : reports.by_index) {
    std::erase_if(copies, [&](const CopyReport& copy) { return !nodes.contains(copy.node); });
    held += copies.empty() ? 0 : 1;
  }
  const ShardFigures all = reports.sum_of_all(false);
  const ShardFigures primaries = reports.sum_of_all(true);
  Json json = figures_json(all, choice);
  json["count"] = request.param("node_id") ? held : indices.size();
  if (choice.wants("docs")) json["docs"] = figures_json(primaries, choice)["docs"];
  const double replication = static_cast<double>(all.copies - primaries.copies) /
                             static_cast<double>(std::max<std::uint64_t>(1, primaries.copies));
  if (choice.wants("shards"))
    json["shards"] =
        Json::object({{"total", all.copies}, {"primaries", primaries.copies}, {"replication", replication}});
  if (choice.wants("mappings")) json["mappings"] = field_type_usage(indices);
  if (choice.wants("analysis")) json["analysis"] = analysis_usage(indices);
  return json;
}

Response get_cluster_stats(Request& request) {
  std::vector<std::string> metrics = chosen_metrics(
      request, "metric", "metric",
      "indices,os,process,jvm,fs,plugins,network_types,discovery_type,discovery_types,packaging_types,ingest");
  std::ranges::replace(metrics, std::string("discovery_type"), std::string("discovery_types"));
  const auto index_metrics = std::ranges::count(metrics, "indices");
  if (index_metrics == 0 && request.param("index_metric"))
    throw illegal_argument("request contains index metrics [{}] but indices stats not requested",
                           request.text("index_metric"));

  const Services& services = request.services();
  const ClusterStatePtr state = request.state();
  const std::vector<IndexEntry> indices = state->all_indices();
  const auto replies = services.stats.node_stats(request.text("node_id"), {});
  AnsweringNodes nodes;
  for (const auto& [id, reply] : replies) {
    if (reply.ok()) nodes[id] = &reply.value;
  }
  Json json = nodes_json(services.cluster, replies, [](const NodeStats& /*node*/, Json& /*out*/) {});
  json.erase("nodes");
  json["cluster_uuid"] = state->cluster_uuid;
  json["timestamp"] = now_millis();
  json["status"] = health_name(services.health.of(indices).status());
  if (index_metrics > 0) json["indices"] = indices_section(request, indices, nodes);
  if (index_metrics < std::ssize(metrics)) {
    Json& summary = json["nodes"];
    for (const char* role : {"total", "cluster_manager", "master", "data", "ingest"})
      summary["count"][role] = nodes.size();
    for (const char* role : {"coordinating_only", "remote_cluster_client"}) summary["count"][role] = 0;
    summary["versions"] = Json::array({api_version});
    move_chosen(capacity_sections(nodes, state->can_grow()), metrics, summary);
  }
  return figures_response(request, std::move(json));
}

}  // namespace

void add_cluster_stats_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_cluster/stats", "/_cluster/stats/nodes/{node_id}", "/_cluster/stats/{metric}/nodes/{node_id}",
                     "/_cluster/stats/{metric}/{index_metric}/nodes/{node_id}"},
                    "~flat_settings,~timeout",
                    get_cluster_stats});
}

}  // namespace troupe
