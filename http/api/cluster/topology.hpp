#pragma once

// The nodes of the cluster and the copies of its shards, as responses show them.

#include <string>
#include <string_view>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/services/allocation/shard_store.hpp"
#include "actors/services/stats/health_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

std::string_view copy_state_name(CopyState state);
std::string_view health_name(Health::Status status);
/// Throws a 400 for an unknown name.
Health::Status parse_health_name(std::string_view name);

/// A shard's copies, as a routing table lists them. `index` is of `state`.
Json shard_copies_json(const HealthService& health, const ClusterState& state, const IndexEntry& index,
                       std::uint32_t shard);
/// The `unassigned_info` of a copy that is not active.
Json unassignment_json(const ShardPlacement& placement, const ShownCopy& copy);
/// Where the data of such a copy will come from: "PEER", "EXISTING_STORE" or "EMPTY_STORE".
std::string_view recovery_source_name(const ShardPlacement& placement, const ShownCopy& copy);
/// The allocation of a node's files, their last commit and their damage, where there are such.
void add_store_members(const ShardStore& store, const ShardPlacement& placement, Json& out);

/// A node's name, addresses, roles and attributes; for one that has left, only its id as the name.
Json node_identity(const ClusterView& cluster, const std::string& id);
/// New with each process of the node.
std::string ephemeral_id(const ClusterView& cluster, const std::string& id);
/// Its identity with that id.
Json node_process(const ClusterView& cluster, const std::string& id);
/// Only its name, that id, its actor port and its attributes.
Json node_summary(const ClusterView& cluster, const std::string& id);

/// A `failed_node_exception`.
Json node_failure(const std::string& node, const Error& error);

/// The envelope of a response with a part for each node.
Json nodes_envelope(const ClusterView& cluster, Json::Object parts, const Json::Array& failures);

/// The same; `describe` gives the members of a node's part after its identity.
template <class Reply, class Describe>
Json nodes_json(const ClusterView& cluster, const std::vector<NodeReply<Reply>>& replies, const Describe& describe) {
  Json::Object parts;
  Json::Array failures;
  for (const auto& [node, reply] : replies) {
    if (reply.ok()) {
      describe(reply.value, parts.emplace_back(JsonMember{node, node_identity(cluster, node)}).value);
    } else {
      failures.push_back(node_failure(node, *reply.error));
    }
  }
  return nodes_envelope(cluster, std::move(parts), failures);
}

}  // namespace troupe
