#pragma once

// The nodes of the cluster and the copies of its shards, as responses show them.

#include <string>
#include <string_view>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/services/stats/health_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

std::string_view copy_state_name(CopyState state);
std::string_view health_name(Health::Status status);
/// Throws a 400 for an unknown name.
Health::Status parse_health_name(std::string_view name);

/// A shard's copies, as a routing table lists them.
Json shard_copies_json(const HealthService& health, const IndexEntry& index, std::uint32_t shard);

/// A node's name, addresses and roles; for one that has left, only its id as the name.
Json node_identity(const ClusterView& cluster, const std::string& id);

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
