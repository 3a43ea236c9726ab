#pragma once

#include <span>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/transforms/transform.hpp"

namespace troupe {

/// The body that creates a transform's target. A group's field answers queries as its field in `sources` does.
Json target_definition(const Transform& transform, std::span<const IndexEntry> sources);
/// The update of a mapping that adds `GroupState::field`, which no search can read.
Json group_state_mapping();

}  // namespace troupe
