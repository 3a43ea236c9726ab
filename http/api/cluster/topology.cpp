#include "http/api/cluster/topology.hpp"

#include <algorithm>

#include "base/time/date_format.hpp"
#include "http/api/shards_json.hpp"

namespace troupe {
namespace {

constexpr std::string_view health_names[] = {"green", "yellow", "red"};

}  // namespace

std::string_view health_name(Health::Status status) { return health_names[static_cast<std::size_t>(status)]; }

Health::Status parse_health_name(std::string_view name) {
  const auto* const found = std::ranges::find(health_names, name);
  if (found == std::end(health_names)) throw illegal_argument("unknown cluster health status [{}]", name);
  return static_cast<Health::Status>(found - health_names);
}

std::string_view copy_state_name(CopyState state) {
  constexpr std::string_view names[] = {"STARTED", "RELOCATING", "INITIALIZING", "UNASSIGNED"};
  return names[static_cast<std::size_t>(state)];
}

Json shard_copies_json(const HealthService& health, const ClusterState& state, const IndexEntry& index,
                       std::uint32_t shard) {
  const ShardPlacement& placement = (*index.placement)[shard];
  const auto or_null = [](const std::string& node) { return node.empty() ? Json() : Json(node); };
  Json copies = Json::array();
  for (const ShownCopy& copy : health.copies(state, index, shard)) {
    Json json = Json::object({{"state", copy_state_name(copy.state)},
                              {"primary", copy.primary},
                              {"node", or_null(copy.node)},
                              {"relocating_node", or_null(copy.relocating_node)},
                              {"shard", shard},
                              {"index", index.metadata->name}});
    if (const ShardCopy* placed = placement.copy_on(copy.node)) json["allocation_id"]["id"] = placed->allocation;
    if (!copy.is_active()) {
      json["recovery_source"]["type"] = recovery_source_name(placement, copy);
      json["unassigned_info"] = unassignment_json(placement, copy);
    }
    copies.push_back(std::move(json));
  }
  return copies;
}

Json unassignment_json(const ShardPlacement& placement, const ShownCopy& copy) {
  const Unassignment& why = placement.unassigned;
  // A placement that an earlier release stored has no reason.
  Json json = Json::object({{"reason", why.reason.empty() ? "CLUSTER_RECOVERED" : why.reason},
                            {"at", DateFormat().format_millis(why.at_millis)},
                            {"delayed", copy.delayed}});
  if (!why.details.empty()) json["details"] = why.details;
  const bool lacks_primary = copy.primary && copy.state == CopyState::unassigned;
  json["allocation_status"] = !lacks_primary             ? "no_attempt"
                              : placement.copies.empty() ? "deciders_no"
                                                         : "no_valid_shard_copy";
  return json;
}

std::string_view recovery_source_name(const ShardPlacement& placement, const ShownCopy& copy) {
  if (!copy.primary) return "PEER";
  const bool starts_empty = placement.copies.empty() || placement.count(ShardCopy::State::emptying) > 0;
  return starts_empty ? "EMPTY_STORE" : "EXISTING_STORE";
}

void add_store_members(const ShardStore& store, const ShardPlacement& placement, Json& out) {
  if (const ShardCopy* copy = placement.copy_on(store.node)) out["allocation_id"] = copy->allocation;
  if (store.committed_seq_no) out["committed_seq_no"] = *store.committed_seq_no;
  if (store.damage) out["store_exception"] = error_json(*store.damage);
}

Json node_identity(const ClusterView& cluster, const std::string& id) {
  const Members members = cluster.live_nodes();
  const Member member = members.contains(id) ? members.at(id) : Member{.name = id};
  Json json = Json::object({{"name", member.name}});
  json["transport_address"] = fmt::format("{}:{}", member.host, member.port);
  json["host"] = member.host;
  json["ip"] = member.host;
  json["roles"] = Json::array({"cluster_manager", "data", "ingest"});
  json["attributes"] = member.attributes_json();
  return json;
}

std::string ephemeral_id(const ClusterView& cluster, const std::string& id) {
  const ClusterStatePtr state = cluster.state();
  const auto member = state->members.find(id);
  if (member != state->members.end() && !member->second.incarnation.empty()) return member->second.incarnation;
  return id == cluster.self().id ? fmt::format("{}-{}", id, cluster.self().start_millis) : id;
}

Json node_process(const ClusterView& cluster, const std::string& id) {
  Json json = node_identity(cluster, id);
  json["ephemeral_id"] = ephemeral_id(cluster, id);
  return json;
}

Json node_summary(const ClusterView& cluster, const std::string& id) {
  Json json = node_process(cluster, id);
  for (const char* name : {"host", "ip", "roles"}) json.erase(name);
  return json;
}

Json node_failure(const std::string& node, const Error& error) {
  return error_json(Error(500, "failed_node_exception", fmt::format("Failed node [{}]", node))
                        .with("node_id", node)
                        .caused_by(error));
}

Json nodes_envelope(const ClusterView& cluster, Json::Object parts, const Json::Array& failures) {
  Json counts = Json::object(
      {{"total", parts.size() + failures.size()}, {"successful", parts.size()}, {"failed", failures.size()}});
  if (!failures.empty()) counts["failures"] = failures;
  return Json::object(
      {{"_nodes", std::move(counts)}, {"cluster_name", cluster.state()->cluster_name()}, {"nodes", std::move(parts)}});
}

}  // namespace troupe
