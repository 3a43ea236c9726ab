#pragma once

// How a copy enters and leaves the in-sync set, from a job. Each call throws a `stale_primary` unless `term` is still
// the shard's, and another 503 while etcd is away. When one returns, this node's state has the change.

#include <cstdint>
#include <string>

#include "actors/cluster/cluster.hpp"

namespace troupe {

/// Returns false, and changes nothing, if the copy has been given another allocation meanwhile.
bool mark_copy_in_sync(Cluster& cluster, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                       const ShardCopy& copy);

/// The copy on `copy_node` has missed a write, or is damaged: it leaves the in-sync set and recovers anew. If it is the
/// primary, another in-sync copy takes over; without one, it stays, and is noted as failed.
void mark_copy_stale(Cluster& cluster, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                     const std::string& copy_node);

}  // namespace troupe
