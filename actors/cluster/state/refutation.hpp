#pragma once

// A node that was down since before a backup of etcd cannot know that the restored store is old, and would serve stale
// copies as current. So a node that does know leaves word in the store. From then on no copy is placed, and every shard
// is red, until the store is rebuilt.

#include <string>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// The kind of definition that lists, by id, the nodes that have seen more than the store has.
inline constexpr const char* refutations_kind = "refuted_by";

bool is_refuted(const ClusterState& state);
/// Whether `node`, which has seen `seen` and cannot follow `store`, is to say so there: it is the same cluster, nobody
/// has said so yet, and the node may have the only copy of some write.
bool must_refute(const ClusterState& store, const ClusterState& seen, const std::string& node);

}  // namespace troupe
