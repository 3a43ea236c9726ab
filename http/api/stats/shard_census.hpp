#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/shards/shards.hpp"
#include "http/api/shard_summary.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// What this node's copies of some indices' shards say of themselves.
struct ShardCensus {
  struct Shard {
    IndexEntry index;
    std::uint32_t number = 0;
    /// None if the copy has failed or is on another node, or its index is closed.
    std::optional<ShardStats> stats;
    std::optional<Error> error;
  };

  /// From a job. It waits for shards that still recover.
  explicit ShardCensus(std::span<const IndexEntry> indices);

  /// Calls `visit` with the shards of each index in turn.
  void for_each_index(const std::function<void(const IndexEntry&, std::span<const Shard>)>& visit) const;

  /// By index, then by number.
  std::vector<Shard> shards;
};

/// Open and closed, hidden or not.
std::vector<IndexEntry> all_indices(const ClusterState& state);
/// "_0", "_a" and so on.
std::string segment_name(const SegmentStats& segment);

}  // namespace troupe
