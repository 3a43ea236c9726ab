// What the cluster and its nodes are.

#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "actors/cluster/state/cluster_settings.hpp"
#include "base/glob.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/server/http_stats.hpp"

namespace troupe {
namespace {

Response root_info(Request& request) {
  const ClusterStatePtr state = request.node().state();
  return Response::json(Json::object({{"name", request.node().name()},
                                      {"cluster_name", state->cluster_name()},
                                      {"cluster_uuid", state->cluster_uuid},
                                      {"version", Json::object({{"distribution", "opensearch"},
                                                                {"number", api_version},
                                                                {"build_type", "troupe"},
                                                                {"build_snapshot", false},
                                                                {"troupe", TROUPE_VERSION}})},
                                      {"tagline", "Troupe, a search server that speaks OpenSearch's REST API"}}));
}

Json node_info_sections(const Request& request) {
  const Node& node = request.node();
  Settings settings = node.options().settings;
  settings.values.insert({{"cluster.name", node.state()->cluster_name()},
                          {"node.name", node.name()},
                          {"path.data", node.options().data_path}});
  utsname system{};
  uname(&system);
  const std::string address = request.http().address();
  return Json::object(
      {{"settings", settings.to_json(request.flag("flat_settings", false))},
       {"os", Json::object({{"name", system.sysname},
                            {"arch", system.machine},
                            {"version", system.release},
                            {"available_processors", std::thread::hardware_concurrency()},
                            {"allocated_processors", node.runtime().loop_count()}})},
       {"process", Json::object({{"id", getpid()}, {"mlockall", false}})},
       {"http", Json::object({{"bound_address", Json::array({address})},
                              {"publish_address", address},
                              {"max_content_length_in_bytes", memory_setting(settings, "http.max_content_length")}})},
       {"plugins", Json::array()},
       {"ingest", Json::object({{"processors", Json::array()}})}});
}

bool is_node_info_metric(const std::string& name) {
  constexpr std::string_view metrics[] = {"settings", "os",          "process",      "http",
                                          "plugins",  "ingest",      "jvm",          "transport",
                                          "indices",  "thread_pool", "aggregations", "search_pipelines"};
  return std::ranges::count(metrics, name) > 0;
}

/// The body lists the sections.
Json own_node_info(Request& request) {
  const std::vector<std::string> metrics = split_list(request.body());
  Json info = node_identity(request.node(), request.node().id());
  info["version"] = api_version;
  info["build_type"] = "troupe";
  Json sections = node_info_sections(request);
  for (auto& [name, section] : sections.members()) {
    if (metrics.empty() || metrics.front() == "_all" || std::ranges::count(metrics, name) > 0)
      info[name] = std::move(section);
  }
  return info;
}

const NodePart node_info_part("info", own_node_info);

Response nodes_info(Request& request) {
  std::string_view filter = request.text("node_id");
  std::string_view metrics = request.text("metric");
  // One part after `_nodes` may be either.
  if (metrics.empty() && std::ranges::all_of(split_list(filter), is_node_info_metric)) std::swap(metrics, filter);
  const Node& node = request.node();
  return Response::json(
      nodes_envelope(node, node_info_part.gather(request, select_nodes(node, filter), std::string(metrics))));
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
