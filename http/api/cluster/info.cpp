// What the cluster and its nodes are.

#include <algorithm>

#include "actors/runtime/program_build.hpp"
#include "actors/services/ingest/ingest_service.hpp"
#include "actors/services/stats/stats_service.hpp"
#include "base/glob.hpp"
#include "base/time/date_format.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

Json processor_list() {
  Json::Array all;
  for (const std::string_view type : IngestService::processor_types()) all.push_back(Json::object({{"type", type}}));
  return all;
}

Response root_info(Request& request) {
  const ClusterStatePtr state = request.state();
  const ProgramBuild& build = ProgramBuild::own();
  return Response::json(
      Json::object({{"name", request.cluster().self().name},
                    {"cluster_name", state->cluster_name()},
                    {"cluster_uuid", state->cluster_uuid},
                    {"version", Json::object({{"distribution", "opensearch"},
                                              {"number", api_version},
                                              {"build_type", "troupe"},
                                              {"build_hash", build.hash},
                                              {"build_date", DateFormat().format_millis(build.millis)},
                                              {"build_snapshot", false},
                                              {"lucene_version", api_lucene_version},
                                              {"minimum_wire_compatibility_version", "2.19.0"},
                                              {"minimum_index_compatibility_version", "2.0.0"},
                                              {"troupe", TROUPE_VERSION}})},
                    {"tagline", "Troupe, a search server that speaks OpenSearch's REST API"}}));
}

/// With those that clients require of every node.
Settings shown_settings(const NodeInfo& node) {
  Settings settings = node.settings;
  settings.values["path.data"] = Json::array({node.data_path});
  if (settings.find("path.repo") != nullptr) {
    const std::vector<std::string> folders = list_setting(settings, "path.repo");
    settings.values["path.repo"] = Json::Array(folders.begin(), folders.end());
  }
  settings.values.insert({{"client.type", "node"},
                          {"http.type", "troupe"},
                          {"transport.type", "troupe"},
                          {"network.host", "127.0.0.1"},
                          {"path.home", node.data_path},
                          {"path.logs", "/dev/stdout"}});
  return settings;
}

Json pools_json(const NodeInfo& node) {
  Json json = Json::object();
  for (const auto& [name, pool] : node.pools)
    json[name] = Json::object({{"type", "fixed"}, {"size", pool.threads}, {"queue_size", pool.limit}});
  return json;
}

Json node_info_sections(const NodeInfo& node, bool flat_settings) {
  const std::string& address = node.http_address;
  return Json::object(
      {{"settings", shown_settings(node).to_json(flat_settings)},
       {"os", Json::object({{"refresh_interval_in_millis", 0},
                            {"name", node.os_name},
                            {"arch", node.os_arch},
                            {"version", node.os_version},
                            {"available_processors", node.available_processors},
                            {"allocated_processors", node.loops}})},
       {"process", Json::object({{"refresh_interval_in_millis", 0}, {"id", node.process_id}, {"mlockall", false}})},
       {"thread_pool", pools_json(node)},
       {"http", Json::object({{"bound_address", Json::array({address})},
                              {"publish_address", address},
                              {"max_content_length_in_bytes", node.max_content_bytes}})},
       {"plugins", Json::array()},
       {"ingest", Json::object({{"processors", processor_list()}})}});
}

bool is_node_info_metric(const std::string& name) {
  constexpr std::string_view metrics[] = {"settings", "os",          "process",      "http",
                                          "plugins",  "ingest",      "jvm",          "transport",
                                          "indices",  "thread_pool", "aggregations", "search_pipelines"};
  return std::ranges::count(metrics, name) > 0;
}

Response nodes_info(Request& request) {
  std::string_view filter = request.text("node_id");
  std::string_view metrics = request.text("metric");
  // One part after `_nodes` may be either.
  if (metrics.empty() && std::ranges::all_of(split_list(filter), is_node_info_metric)) std::swap(metrics, filter);
  const std::vector<std::string> wanted = split_list(metrics);
  const bool flat_settings = request.flag("flat_settings", false);
  const auto describe = [&](const NodeInfo& node, Json& out) {
    out["version"] = api_version;
    out["build_type"] = "troupe";
    out["build_hash"] = node.build_hash;
    Json sections = node_info_sections(node, flat_settings);
    for (auto& [name, section] : sections.members()) {
      if (wanted.empty() || wanted.front() == "_all" || std::ranges::count(wanted, name) > 0)
        out[name] = std::move(section);
    }
  };
  return Response::json(nodes_json(request.cluster(), request.services().stats.node_infos(filter), describe));
}

}  // namespace

void add_info_routes(Routes& routes) {
  routes.push_back({"GET,HEAD", {"/"}, "", root_info});
  routes.push_back({"GET",
                    {"/_nodes", "/_nodes/{node_id}", "/_nodes/{node_id}/{metric}", "/_nodes/{node_id}/info/{metric}"},
                    "flat_settings,~timeout",
                    nodes_info});
  routes.push_back({"GET", {"/_remote/info"}, "", [](Request& /*request*/) { return Response::json(Json::object()); }});
}

}  // namespace troupe
