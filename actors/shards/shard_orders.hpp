#pragma once

#include <span>
#include <vector>

#include "actors/shards/procedures.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

/// Has every copy of some open indices do something, on whichever nodes, all at once. For jobs.
///
/// Results are by index, then by shard, in one list. A shard's is its primary's, or else the failure of a replica that
/// is in sync and could be reached.
class ShardOrders {
 public:
  using Results = std::vector<Result<Done>>;

  ShardOrders(const ShardHost& host, Peers& peers);

  /// Waits until each copy has recovered or failed.
  Results await_open(std::span<const IndexEntry> indices) const;
  /// Waits until the writes that the primaries have begun are on every copy that is in sync, or have failed.
  Results await_writes(std::span<const IndexEntry> indices) const;
  Results refresh(std::span<const IndexEntry> indices) const;
  /// The same, and throws the first failure.
  void refresh_or_throw(std::span<const IndexEntry> indices) const;
  /// With `force`, a copy commits even if nothing has changed.
  Results flush(std::span<const IndexEntry> indices, bool force) const;
  Results force_merge(std::span<const IndexEntry> indices, const MergeGoal& goal, bool primary_only) const;

 private:
  Results send(std::span<const IndexEntry> indices, ShardOrder order) const;
  OrderResults obey(const ShardOrder& order) const;

  const ShardHost& host_;
  const Peers& peers_;
};

}  // namespace troupe
