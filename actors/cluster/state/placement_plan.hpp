#pragma once

#include <cstdint>
#include <optional>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// Brings every index's placement in line with the live members: appoints primaries, assigns replicas, and marks those
/// that are to leave. Returns whether anything changed.
bool plan_placement(ClusterState& state, std::int64_t now_millis);

/// Until when the place of an absent copy is kept.
std::int64_t kept_until_millis(const ShardCopy& copy, const IndexMetadata& index);

/// When time alone will next change the plan, as the place of a node that has left is given up; none if it never will.
std::optional<std::int64_t> next_plan_millis(const ClusterState& state);

}  // namespace troupe
