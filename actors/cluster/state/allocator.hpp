#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// Answers where copies should be. What is safe is for the planner. It is pure: the same state gets the same answers.
class Allocator {
 public:
  /// Counts the copies of `state`, which must outlive it.
  explicit Allocator(const ClusterState& state);

  /// Takes a shard's copies out of the counts, with -1, before they change; and puts them in again, with 1.
  void count(const IndexMetadata& index, const ShardPlacement& shard, int sign);

  // The shard is out of the counts for these.

  /// The member, without a copy of the shard, that gets the next one; the first, if there is none. Empty if none may.
  std::string place(const IndexMetadata& index, const ShardPlacement& shard);
  /// The node of the started copy that should go, where there are too many.
  std::string surplus(const IndexMetadata& index, const ShardPlacement& shard);
  int primaries_on(const std::string& node) { return primaries_[node]; }

  /// Starts to move one copy of a shard that is counted, if that evens the load.
  void rebalance(const IndexMetadata& index, ShardPlacement& shard);
  bool is_even() const;

 private:
  bool allows(const IndexMetadata& index, const std::string& setting, std::string_view copies) const;

  const ClusterState& state_;
  std::map<std::string, int> load_;
  std::map<std::string, int> primaries_;
  std::size_t recoveries_ = 0;
};

/// Follows `auto_expand_replicas`. Returns whether anything changed.
bool expand_replicas(ClusterState& state);
/// For the leader, after a plan: starts the moves that are due. Returns whether there were any.
bool plan_moves(ClusterState& state);

}  // namespace troupe
