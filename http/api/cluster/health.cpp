#include <algorithm>

#include "base/number_text.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"

namespace troupe {
namespace {

/// Takes a `wait_for_nodes` such as "2", ">=2" or "ge(2)".
void read_node_count(std::string_view condition, HealthWishes& wishes) {
  const std::size_t digits = std::min(condition.find_first_of("0123456789"), condition.size());
  const std::string_view relation = condition.substr(0, digits);
  const auto count = parse_number<std::int64_t>(condition.substr(digits, condition.find(')') - digits));
  if (count && relation.empty()) {
    wishes.least_nodes = wishes.most_nodes = *count;
  } else if (count && (relation == ">=" || relation == "ge(")) {
    wishes.least_nodes = *count;
  } else if (count && (relation == "<=" || relation == "le(")) {
    wishes.most_nodes = *count;
  } else if (count && (relation == ">" || relation == "gt(")) {
    wishes.least_nodes = std::min(*count, INT64_MAX - 1) + 1;
  } else if (count && (relation == "<" || relation == "lt(")) {
    wishes.most_nodes = *count - 1;
  } else {
    throw illegal_argument("cannot parse [wait_for_nodes] value [{}]", condition);
  }
}

HealthWishes read_wishes(const Request& request) {
  HealthWishes wishes{.no_relocating = request.flag("wait_for_no_relocating_shards", false),
                      .no_initializing = request.flag("wait_for_no_initializing_shards", false)};
  wishes.timeout = request.duration("timeout").value_or(wishes.timeout);
  if (const auto nodes = request.param("wait_for_nodes")) read_node_count(*nodes, wishes);
  if (const auto status = request.param("wait_for_status")) wishes.worst = parse_health_name(*status);
  if (request.text("wait_for_active_shards") == "all") {
    wishes.worst = Health::Status::green;
  } else {
    wishes.least_active = request.integer("wait_for_active_shards").value_or(0);
  }
  return wishes;
}

void add_copy_counts(const Health& health, Json& out) {
  out["active_shards"] = health.active;
  out["relocating_shards"] = health.relocating;
  out["initializing_shards"] = health.initializing;
  out["unassigned_shards"] = health.unassigned;
}

Json index_health(const HealthService& service, const IndexEntry& index, bool with_shards) {
  const Health health = service.of({&index, 1});
  Json json = Json::object({{"status", health_name(health.status())},
                            {"number_of_shards", index.metadata->shard_count},
                            {"number_of_replicas", index.metadata->replica_count()},
                            {"active_primary_shards", health.active_primaries}});
  add_copy_counts(health, json);
  for (std::uint32_t shard = 0; with_shards && shard < index.metadata->shard_count; ++shard) {
    const Health one = service.of_shard(index, shard);
    Json& part = json["shards"][std::to_string(shard)];
    part = Json::object({{"status", health_name(one.status())}, {"primary_active", one.active_primaries > 0}});
    add_copy_counts(one, part);
  }
  return json;
}

Response cluster_health(Request& request) {
  const this_job::Cancellable while_the_client_waits;
  const std::string_view level = request.one_of("level", {"cluster", "indices", "shards"});
  const IndicesOptions options = request.indices_options(
      {.expand_closed = true, .expand_hidden = true, .forbid_closed = false, .access = Access::unchecked});
  const HealthService& service = request.services().health;
  const auto [indices, health, missing, timed_out] =
      service.await(request.text("index"), options, read_wishes(request));
  const Members members = request.cluster().live_nodes();
  const std::size_t nodes = members.size();
  Json json = Json::object({{"cluster_name", request.state()->cluster_name()},
                            {"status", missing ? "red" : health_name(health.status())},
                            {"timed_out", timed_out},
                            {"number_of_nodes", nodes},
                            {"number_of_data_nodes", nodes},
                            {"discovered_master", !request.cluster().is_adrift()},
                            {"discovered_cluster_manager", !request.cluster().is_adrift()},
                            {"active_primary_shards", health.active_primaries}});
  add_copy_counts(health, json);
  json["delayed_unassigned_shards"] = health.delayed;
  const std::vector<TaskInfo> pending = request.cluster().pending_changes().list();
  json["number_of_pending_tasks"] = pending.size();
  json["number_of_in_flight_fetch"] = 0;
  json["task_max_waiting_in_queue_millis"] =
      pending.empty() ? 0 : pending.front().running_time / std::chrono::milliseconds(1);
  json["active_shards_percent_as_number"] = health.active_percent();
  Json::Array flooded;
  for (const std::string& node : service.flooded_nodes(*request.state())) {
    if (members.contains(node)) flooded.emplace_back(members.at(node).name);
  }
  if (!flooded.empty()) json["nodes_at_disk_flood_stage"] = std::move(flooded);
  if (level != "cluster") {
    Json::Object& parts = (json["indices"] = Json::object()).members();
    for (const IndexEntry& index : indices)
      parts.push_back({index.metadata->name, index_health(service, index, level == "shards")});
  }
  return Response::json(json, timed_out ? 408 : 200);
}

Response readiness(Request& request) {
  const bool ready = request.services().health.is_ready();
  return Response::json(Json::object({{"ready", ready}}), ready ? 200 : 503);
}

}  // namespace

void add_health_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_cluster/health", "/_cluster/health/{index}"},
                    indices_params + metadata_params +
                        "timeout,level,~local,wait_for_status,wait_for_nodes,wait_for_active_shards,~wait_for_events,"
                        "wait_for_no_relocating_shards,wait_for_no_initializing_shards",
                    cluster_health});
  routes.push_back({"GET,HEAD", {readiness_path}, "", readiness});
}

}  // namespace troupe
