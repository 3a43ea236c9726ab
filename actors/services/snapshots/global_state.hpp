#pragma once

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// What a backup keeps beside indices: persistent settings, templates and stored scripts.
Json capture_global_state(const ClusterState& state);
/// Replaces the persistent settings, and the definitions of the same names. Others stay.
void restore_global_state(const Json& captured, ClusterState& state);

}  // namespace troupe
