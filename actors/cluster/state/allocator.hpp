#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "actors/cluster/state/allocation_verdict.hpp"

namespace troupe {

/// Answers where copies should be. What is safe is for the planner. It is pure: the same state gets the same answers.
class Allocator {
 public:
  /// Counts the copies of `state`, which must outlive it.
  explicit Allocator(const ClusterState& state) : state_(state), load_(state) {}

  ClusterLoad& load() { return load_; }
  void count(const PlacedShard& shard, int sign) { load_.count(shard, sign); }
  std::int64_t primaries_on(const std::string& node) const;

  // The shard is out of the counts for these.

  /// The member, without a copy of the shard, that gets the next one; the first, if there is none. Empty if none may.
  std::string place(const PlacedShard& shard);
  /// The node of the started copy that should go, where there are too many.
  std::string surplus(const PlacedShard& shard);

  // And it is counted for these.

  /// The members, from the one that would best take a copy of the shard, were no rule against it.
  std::vector<const NodeLoad*> ranking(const PlacedShard& shard);
  /// Where the copy on `source`, which may not stay, goes now; null if it cannot.
  const NodeLoad* refuge(const PlacedShard& shard, const NodeLoad& source);
  /// Whether the settings let the copy on `source` move only to even out the nodes.
  bool may_balance(const PlacedShard& shard, const NodeLoad& source);
  /// Whether that move spreads the index better, or else the load without spreading the index worse. So each lowers the
  /// sum of the squares of one or the other, and no series of them comes back to where it began.
  bool evens_out(const PlacedShard& shard, const NodeLoad& source, const NodeLoad& target);
  /// The best of the nodes for which it does, and that may take the copy now; null if there is none.
  const NodeLoad* lighter_node(const PlacedShard& shard, const NodeLoad& source);
  /// A node must weigh less than this for the move to even out the load.
  std::int64_t weight_worth_a_move(const PlacedShard& shard, const NodeLoad& source);

 private:
  /// The lower, the better.
  auto rank_of(const PlacedShard& shard);
  auto balance_test(const PlacedShard& shard, const NodeLoad& source);
  template <class Eligible>
  const NodeLoad* best_node(const Proposal& proposal, const Eligible& is_eligible);

  const ClusterState& state_;
  ClusterLoad load_;
};

/// Follows `auto_expand_replicas`. Returns whether anything changed.
bool expand_replicas(ClusterState& state);

struct Move {
  std::string index;
  std::uint32_t shard = 0;
  std::string source;
  std::string target;
};

/// Whether a copy of the shard can start to move: none recovers, moves or leaves.
bool is_at_rest(const ShardPlacement& shard);
/// Those that should start now: first of the copies that may not stay, and then those that even out the nodes.
std::vector<Move> due_moves(const ClusterState& state);
/// For the leader, after a plan: starts the moves that are due. Returns whether there were any.
bool plan_moves(ClusterState& state);

}  // namespace troupe
