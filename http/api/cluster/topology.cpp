#include "http/api/cluster/topology.hpp"

#include <algorithm>

#include "actors/shards/shards.hpp"
#include "base/glob.hpp"
#include "http/api/shard_summary.hpp"

namespace troupe {
namespace {

CopyState local_copy_state(const IndexEntry& index, std::uint32_t shard) {
  if (!index.shards || shard_is_open(*index.shards, shard)) return CopyState::started;
  return shard_has_failed(*index.shards, shard) ? CopyState::unassigned : CopyState::initializing;
}

}  // namespace

std::vector<ShownCopy> shown_copies(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  std::vector<ShownCopy> copies{{.primary = true}};
  if (!index.placement) {
    copies.front() = {local_copy_state(index, shard), true, node.id()};
  } else if (const ShardPlacement& placement = (*index.placement)[shard];
             !placement.primary.empty() && placement.failed_term != placement.primary_term) {
    const ClusterStatePtr state = node.state();
    for (const ShardCopy& copy : placement.copies) {
      if (copy.state == ShardCopy::State::absent || !state->members.contains(copy.node)) continue;
      const bool primary = copy.node == placement.primary;
      const CopyState in_sync = copy.node == node.id() ? local_copy_state(index, shard) : CopyState::started;
      (primary ? copies.front() : copies.emplace_back()) = {
          copy.state == ShardCopy::State::in_sync ? in_sync : CopyState::initializing, primary, copy.node};
    }
  }
  for (ShownCopy& copy : copies) {
    if (copy.state == CopyState::unassigned) copy.node.clear();
  }
  copies.resize(std::max<std::size_t>(copies.size(), index.metadata->replica_count() + 1));
  return copies;
}

std::string_view copy_state_name(CopyState state) {
  constexpr std::string_view names[] = {"STARTED", "INITIALIZING", "UNASSIGNED"};
  return names[static_cast<std::size_t>(state)];
}

Json shard_copies_json(const Node& node, const IndexEntry& index, std::uint32_t shard) {
  Json copies = Json::array();
  for (const ShownCopy& copy : shown_copies(node, index, shard)) {
    copies.push_back(Json::object({{"state", copy_state_name(copy.state)},
                                   {"primary", copy.primary},
                                   {"node", copy.node.empty() ? Json() : Json(copy.node)},
                                   {"relocating_node", nullptr},
                                   {"shard", shard},
                                   {"index", index.metadata->name}}));
  }
  return copies;
}

Members live_nodes(const Node& node) {
  Members members = node.state()->members;
  members.emplace(node.id(), Member{.id = node.id(), .name = node.name(), .host = "127.0.0.1"});
  return members;
}

Json node_identity(const Node& node, const std::string& id) {
  const Members members = live_nodes(node);
  const Member member = members.contains(id) ? members.at(id) : Member{.name = id};
  Json json = Json::object({{"name", member.name}});
  if (member.port != 0) json["transport_address"] = fmt::format("{}:{}", member.host, member.port);
  json["host"] = member.host;
  json["ip"] = member.host;
  json["roles"] = Json::array({"cluster_manager", "data"});
  json["attributes"] = Json::object();
  return json;
}

std::vector<std::string> select_nodes(const Node& node, std::string_view filter) {
  const Members members = live_nodes(node);
  std::vector<std::string> ids;
  for (const auto& [id, member] : members) {
    const bool leads = id == members.begin()->first;
    bool selected = filter.empty();
    for (const std::string& term : split_list(filter)) {
      const std::string role = term.substr(0, term.find(':'));
      if (role != term && (role == "data" || role == "cluster_manager" || role == "master")) {
        selected = term.ends_with(":true");
      } else {
        selected |= term == "_all" || (term == "_local" && id == node.id()) ||
                    (leads && (term == "_master" || term == "_cluster_manager")) || term == id ||
                    glob_match(term, member.name) || glob_match(term, member.host);
      }
    }
    if (selected) ids.push_back(id);
  }
  return ids;
}

Json::Array node_failures(const std::vector<NodePart::Reply>& replies) {
  Json::Array failures;
  for (const auto& [id, part] : replies) {
    if (!part.error) continue;
    failures.push_back(error_json(Error(500, "failed_node_exception", fmt::format("Failed node [{}]", id))
                                      .with("node_id", id)
                                      .caused_by(*part.error)));
  }
  return failures;
}

Json nodes_envelope(const Node& node, const std::vector<NodePart::Reply>& replies) {
  Json nodes = Json::object();
  for (const auto& [id, part] : replies) {
    if (part.ok()) nodes[id] = part.value;
  }
  const Json::Array failures = node_failures(replies);
  Json counts = Json::object(
      {{"total", replies.size()}, {"successful", replies.size() - failures.size()}, {"failed", failures.size()}});
  if (!failures.empty()) counts["failures"] = failures;
  return Json::object(
      {{"_nodes", std::move(counts)}, {"cluster_name", node.state()->cluster_name()}, {"nodes", std::move(nodes)}});
}

}  // namespace troupe
