#include "http/api/cluster/health.hpp"

#include <algorithm>

#include "base/number_text.hpp"
#include "http/api/cluster/endpoints.hpp"
#include "http/api/cluster/topology.hpp"

namespace troupe {
namespace {

constexpr std::string_view health_status_names[] = {"green", "yellow", "red"};

/// Whether a number of nodes meets a `wait_for_nodes` such as "2", ">=2" or "ge(2)".
bool node_count_meets(std::int64_t nodes, std::string_view condition) {
  const std::size_t digits = std::min(condition.find_first_of("0123456789"), condition.size());
  const std::string_view relation = condition.substr(0, digits);
  const auto count = parse_number<std::int64_t>(condition.substr(digits, condition.find(')') - digits));
  if (count && relation.empty()) return *count == nodes;
  if (count && (relation == ">=" || relation == "ge(")) return *count <= nodes;
  if (count && (relation == "<=" || relation == "le(")) return *count >= nodes;
  if (count && (relation == ">" || relation == "gt(")) return *count < nodes;
  if (count && (relation == "<" || relation == "lt(")) return *count > nodes;
  throw illegal_argument("cannot parse [wait_for_nodes] value [{}]", condition);
}

bool meets_wishes(const Request& request, const Health& health) {
  bool met = !request.param("wait_for_nodes") ||
             node_count_meets(std::ssize(live_nodes(request.node())), request.text("wait_for_nodes"));
  if (const auto status = request.param("wait_for_status")) {
    const auto* worst = std::ranges::find(health_status_names, *status);
    if (worst == std::end(health_status_names)) throw illegal_argument("unknown cluster health status [{}]", *status);
    met &= static_cast<int>(health.status()) <= worst - health_status_names;
  }
  if (request.text("wait_for_active_shards") == "all") {
    met &= health.status() == Health::Status::green;
  } else {
    met &= health.active >= request.integer("wait_for_active_shards").value_or(0);
  }
  met &= !request.flag("wait_for_no_relocating_shards", false) || health.relocating == 0;
  return met && !(request.flag("wait_for_no_initializing_shards", false) && health.initializing > 0);
}

void add_copy_counts(const Health& health, Json& out) {
  out["active_shards"] = health.active;
  out["relocating_shards"] = health.relocating;
  out["initializing_shards"] = health.initializing;
  out["unassigned_shards"] = health.unassigned;
}

Json index_health(const Node& node, const IndexEntry& index, bool with_shards) {
  const Health health = Health::of(node, {&index, 1});
  Json json = Json::object({{"status", health.status_name()},
                            {"number_of_shards", index.metadata->shard_count},
                            {"number_of_replicas", index.metadata->replica_count()},
                            {"active_primary_shards", health.active_primaries}});
  add_copy_counts(health, json);
  for (std::uint32_t shard = 0; with_shards && shard < index.metadata->shard_count; ++shard) {
    Health one;
    one.add_shard(node, index, shard);
    Json& part = json["shards"][std::to_string(shard)];
    part = Json::object({{"status", one.status_name()}, {"primary_active", one.active_primaries > 0}});
    add_copy_counts(one, part);
  }
  return json;
}

Response health_response(const Request& request, std::span<const IndexEntry> indices, const Health& health, bool met,
                         bool missing) {
  Json json = Json::object({{"cluster_name", request.node().state()->cluster_name()},
                            {"status", missing ? "red" : health.status_name()},
                            {"timed_out", !met},
                            {"number_of_nodes", live_nodes(request.node()).size()},
                            {"number_of_data_nodes", live_nodes(request.node()).size()},
                            {"discovered_master", true},
                            {"discovered_cluster_manager", true},
                            {"active_primary_shards", health.active_primaries}});
  add_copy_counts(health, json);
  for (const char* name : {"delayed_unassigned_shards", "number_of_pending_tasks", "number_of_in_flight_fetch",
                           "task_max_waiting_in_queue_millis"}) {
    json[name] = 0;
  }
  json["active_shards_percent_as_number"] = health.active_percent();
  if (const std::string_view level = request.text("level"); level == "indices" || level == "shards") {
    Json::Object& parts = (json["indices"] = Json::object()).members();
    for (const IndexEntry& index : indices)
      parts.push_back({index.metadata->name, index_health(request.node(), index, level == "shards")});
  }
  return Response::json(json, met ? 200 : 408);
}

Response cluster_health(Request& request) {
  using std::chrono::steady_clock;
  const this_job::Cancellable while_the_client_waits;
  request.one_of("level", {"cluster", "indices", "shards"});
  const IndicesOptions options = request.indices_options(
      {.expand_closed = true, .expand_hidden = true, .forbid_closed = false, .access = Access::unchecked});
  const auto deadline = steady_clock::now() + request.duration("timeout").value_or(std::chrono::seconds(30));
  for (steady_clock::duration pause = std::chrono::milliseconds(1);;) {
    std::vector<IndexEntry> indices;
    bool missing = false;
    try {
      indices = resolve_entries(*request.node().state(), request.text("index"), options);
    } catch (const Error& error) {
      if (error.status != 404) throw;
      missing = true;  // It may yet be created.
    }
    const Health health = Health::of(request.node(), indices);
    const bool met = meets_wishes(request, health) && !missing;
    const auto left = deadline - steady_clock::now();
    if (met || left.count() <= 0) return health_response(request, indices, health, met, missing);
    this_job::sleep_for(std::min(pause, left));
    if (pause < std::chrono::milliseconds(50)) pause *= 2;
  }
}

}  // namespace

Health Health::of(const Node& node, std::span<const IndexEntry> indices) {
  Health health;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) health.add_shard(node, index, shard);
  }
  return health;
}

void Health::add_shard(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  std::vector<ShownCopy> copies = shown_copies(node, index, shard);
  ++primaries;
  if (copies.front().state == CopyState::started) ++active_primaries;
  std::ranges::sort(copies, {}, &ShownCopy::state);
  for (std::size_t i = 0; i < copies.size(); ++i) {
    const CopyState state = copies[i].state;
    ++(i > index.metadata->replica_count() ? relocating
       : state == CopyState::started       ? active
       : state == CopyState::initializing  ? initializing
                                           : unassigned);
  }
}

Health::Status Health::status() const {
  return active_primaries < primaries ? Status::red : unassigned + initializing > 0 ? Status::yellow : Status::green;
}

std::string_view Health::status_name() const { return health_status_names[static_cast<std::size_t>(status())]; }

double Health::active_percent() const {
  return primaries == 0 ? 100
                        : 100.0 * static_cast<double>(active) / static_cast<double>(active + initializing + unassigned);
}

void add_health_routes(Routes& routes) {
  routes.push_back({"GET",
                    {"/_cluster/health", "/_cluster/health/{index}"},
                    indices_params + metadata_params +
                        "timeout,level,~local,wait_for_status,wait_for_nodes,wait_for_active_shards,~wait_for_events,"
                        "wait_for_no_relocating_shards,wait_for_no_initializing_shards",
                    cluster_health});
}

}  // namespace troupe
