#pragma once

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// Throws a 400 if `after` has more open shards than `before`, and than `cluster.max_shards_per_node` for each node.
void check_shard_limit(const ClusterState& before, const ClusterState& after);

}  // namespace troupe
