#pragma once

// The nodes of the cluster and the copies of its shards, as responses show them. A single node holds every primary, and
// its replicas are unassigned.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "http/api/node_parts.hpp"
#include "http/server/request.hpp"

namespace troupe {

enum class CopyState { started, initializing, unassigned };

struct ShownCopy {
  CopyState state = CopyState::unassigned;
  bool primary = false;
  /// Empty while it is unassigned.
  std::string node;
};

/// A shard's copies, the primary first. One that failed to open is unassigned; those of a closed index count as
/// started.
std::vector<ShownCopy> shown_copies(const Node& node, const IndexEntry& index, std::uint32_t shard);
std::string_view copy_state_name(CopyState state);
/// The same, as a routing table lists them.
Json shard_copies_json(const Node& node, const IndexEntry& index, std::uint32_t shard);

/// The live nodes; on a single node, itself.
Members live_nodes(const Node& node);
/// A node's name, addresses and roles; for one that has left, only its id as the name.
Json node_identity(const Node& node, const std::string& id);
/// The ids of the nodes that a filter such as "_local", "node-*" or "data:true" selects. An empty one selects all.
std::vector<std::string> select_nodes(const Node& node, std::string_view filter);
/// The envelope of a response with a part for each node.
Json nodes_envelope(const Node& node, const std::vector<NodePart::Reply>& replies);
/// A `failed_node_exception` for each reply that is an error.
Json::Array node_failures(const std::vector<NodePart::Reply>& replies);

}  // namespace troupe
