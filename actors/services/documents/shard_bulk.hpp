#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/documents/bulk.hpp"

namespace troupe {

/// The 503 for a shard with only `active` copies, if the writes want more.
std::optional<Error> copy_shortage(const IndexMetadata& index, std::uint32_t shard, std::size_t active,
                                   const WriteOptions& options);

/// From a job on the node that has the shard: analyses and writes the items, which have ids, and leaves each one's
/// outcome in it. Returns once they are durable.
void write_to_shard(Node& node, const IndexEntry& index, std::uint32_t shard, std::span<BulkItem* const> items,
                    const WriteOptions& options);

}  // namespace troupe
