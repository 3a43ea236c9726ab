#pragma once

#include "actors/services/snapshots/procedures.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

/// From a job: stores this node's copy of a shard, with every write that was acknowledged before the call.
StoredShard store_own_copy(const ClusterView& cluster, const ShardHost& host, FileSystem& files,
                           const StoreShard& request);

}  // namespace troupe
