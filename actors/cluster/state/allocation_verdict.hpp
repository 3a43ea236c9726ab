#pragma once

// Whether a copy may be on a node. The planner and `_cluster/allocation/explain` ask the same rules.

#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/allocation_load.hpp"

namespace troupe {

/// From the best to the worst.
enum class Decision {
  yes,
  /// The disk is past its low watermark, or its high one; but the copy is needed, and may go there for want of better.
  reluctant,
  last_resort,
  /// Once other moves have ended.
  throttled,
  no,
};

inline bool permits(Decision decision) { return decision < Decision::throttled; }

struct Verdict {
  /// OpenSearch's name for it, such as "filter".
  std::string rule;
  Decision decision = Decision::yes;
  std::string explanation;
};

/// A copy that is, or might be, on some node.
struct Proposal {
  enum class Purpose {
    /// It is there, and is counted in the load.
    stay,
    first_copy,
    replica,
    /// It moves from a node where it must not be.
    eviction,
    /// It moves to free a disk, or to even out the nodes.
    improvement,
    /// An operator asks for it.
    command,
  };

  PlacedShard shard;
  Purpose purpose = Purpose::stay;
  /// The node that it moves from; empty if it does not move.
  std::string_view source;
};

/// The worst decision of any rule. A copy that may go to a node with a plain `yes` may then stay there, and so may all
/// that could before: that is why moves come to an end.
Decision decide(ClusterLoad& load, const Proposal& proposal, const NodeLoad& node);
/// The same, rule by rule.
std::vector<Verdict> verdicts_on(ClusterLoad& load, const Proposal& proposal, const NodeLoad& node);
Decision worst_of(const std::vector<Verdict>& verdicts);

/// For a counted copy that may not stay: the purpose of its move.
Proposal::Purpose reason_to_move(ClusterLoad& load, const PlacedShard& shard, const NodeLoad& node);

}  // namespace troupe
