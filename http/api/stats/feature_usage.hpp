#pragma once

#include <span>

#include "actors/cluster/state/cluster_state.hpp"
#include "base/json.hpp"

namespace troupe {

// For `_cluster/stats`: how often, and by how many of the indices, each of these is used.

Json field_type_usage(std::span<const IndexEntry> indices);
/// The types of the analyzers and steps that the indices define, and the built-in ones that they name.
Json analysis_usage(std::span<const IndexEntry> indices);

}  // namespace troupe
