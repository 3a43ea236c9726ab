#pragma once

#include <span>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "base/error.hpp"
#include "index/shard/merge_goal.hpp"

namespace troupe {

/// What every copy of a shard does by itself.
struct ShardOrder {
  enum class Kind { await, refresh, flush, merge };

  Kind kind = Kind::await;
  bool force = false;
  MergeGoal goal;
  bool primary_only = false;
  TROUPE_FIELDS(kind, force, goal.max_segments, goal.only_expunge_deletes, primary_only)
};

// These are called from a job. Results are by index, then by shard.

std::vector<Result<Done>> order_local_copies(std::span<const IndexEntry> indices, const ShardOrder& order);
/// A shard's result is its primary's, or else the failure of a replica that is in sync and could be reached.
std::vector<Result<Done>> order_all_copies(Node& node, std::span<const IndexEntry> indices, const ShardOrder& order);

/// Answers the `order_all_copies` of other nodes.
void serve_shard_orders(Node& node);

}  // namespace troupe
