#include "http/api/stats/recovery.hpp"

#include "base/units.hpp"
#include "http/api/cluster/topology.hpp"
#include "http/api/stats/endpoints.hpp"
#include "http/api/stats/figures.hpp"

namespace troupe {
namespace {

std::string recovered_percent(std::uint64_t part, std::uint64_t whole) {
  return fmt::format("{:.1f}%", whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole));
}

Json recovery_node(const ClusterView& cluster, const std::string& id) {
  if (id.empty()) return Json::object();
  Json json = node_identity(cluster, id);
  json.erase("roles");
  json.erase("attributes");
  json.members().insert(json.members().begin(), {"id", id});
  return json;
}

Response get_recovery(Request& request) {
  Json response = Json::object();
  for (const CopyRecovery& recovery : requested_recoveries(request))
    response[recovery.progress.shard.index]["shards"].push_back(recovery_json(request.cluster(), recovery));
  return figures_response(request, std::move(response));
}

}  // namespace

std::vector<CopyRecovery> requested_recoveries(const Request& request) {
  const IndicesOptions options =
      request.indices_options({.expand_closed = true, .forbid_closed = false, .access = Access::read_metadata});
  return request.services().allocation.recoveries(resolve_entries(*request.state(), request.text("index"), options),
                                                  request.flag("active_only", false));
}

Json recovery_json(const ClusterView& cluster, const CopyRecovery& recovery) {
  constexpr std::string_view types[] = {"EMPTY_STORE", "EXISTING_STORE", "PEER"};
  constexpr std::string_view stages[] = {"INIT", "INDEX", "TRANSLOG", "DONE"};
  const RecoveryProgress& progress = recovery.progress;
  const bool is_done = progress.stage == RecoveryProgress::Stage::done;
  Json json = Json::object({{"id", progress.shard.shard},
                            {"type", types[static_cast<std::size_t>(progress.type)]},
                            {"stage", stages[static_cast<std::size_t>(progress.stage)]},
                            {"primary", progress.primary},
                            {"start_time_in_millis", progress.start_millis}});
  if (is_done) json["stop_time_in_millis"] = progress.stop_millis;
  json["total_time_in_millis"] =
      std::max<std::int64_t>((is_done ? progress.stop_millis : now_millis()) - progress.start_millis, 0);
  json["source"] = recovery_node(cluster, progress.source);
  json["target"] = recovery_node(cluster, recovery.node);
  // The stages are not timed apart, and clients insist on these members.
  json["index"] =
      Json::object({{"size", Json::object({{"total_in_bytes", progress.bytes},
                                           {"reused_in_bytes", 0},
                                           {"recovered_in_bytes", progress.bytes_recovered},
                                           {"percent", recovered_percent(progress.bytes_recovered, progress.bytes)}})},
                    {"files", Json::object({{"total", progress.files},
                                            {"reused", 0},
                                            {"recovered", progress.files_recovered},
                                            {"percent", recovered_percent(progress.files_recovered, progress.files)}})},
                    {"total_time_in_millis", 0},
                    {"source_throttle_time_in_millis", 0},
                    {"target_throttle_time_in_millis", 0}});
  // As in OpenSearch, -1 stands for a number that is not known yet.
  const std::int64_t operations = is_done ? static_cast<std::int64_t>(progress.operations) : -1;
  json["translog"] = Json::object({{"recovered", progress.operations},
                                   {"total", operations},
                                   {"percent", is_done ? "100.0%" : "-1.0%"},
                                   {"total_on_start", operations},
                                   {"total_time_in_millis", 0}});
  json["verify_index"] = Json::object({{"check_index_time_in_millis", 0}, {"total_time_in_millis", 0}});
  return json;
}

void add_recovery_routes(Routes& routes) {
  routes.push_back(
      {"GET", {"/_recovery", "/{index}/_recovery"}, indices_params + "~detailed,active_only", get_recovery});
}

}  // namespace troupe
