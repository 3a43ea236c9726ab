#include "http/api/cluster/topology.hpp"

#include <algorithm>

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
  constexpr std::string_view names[] = {"STARTED", "INITIALIZING", "UNASSIGNED"};
  return names[static_cast<std::size_t>(state)];
}

Json shard_copies_json(const HealthService& health, const IndexEntry& index, std::uint32_t shard) {
  Json copies = Json::array();
  for (const ShownCopy& copy : health.copies(index, shard)) {
    copies.push_back(Json::object({{"state", copy_state_name(copy.state)},
                                   {"primary", copy.primary},
                                   {"node", copy.node.empty() ? Json() : Json(copy.node)},
                                   {"relocating_node", nullptr},
                                   {"shard", shard},
                                   {"index", index.metadata->name}}));
  }
  return copies;
}

Json node_identity(const ClusterView& cluster, const std::string& id) {
  const Members members = cluster.live_nodes();
  const Member member = members.contains(id) ? members.at(id) : Member{.name = id};
  Json json = Json::object({{"name", member.name}});
  if (member.port != 0) json["transport_address"] = fmt::format("{}:{}", member.host, member.port);
  json["host"] = member.host;
  json["ip"] = member.host;
  json["roles"] = Json::array({"cluster_manager", "data"});
  json["attributes"] = Json::object();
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
