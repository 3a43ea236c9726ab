#pragma once

#include <span>
#include <string>
#include <vector>

#include "http/server/request.hpp"

namespace troupe {

/// The parts of `state` that `metrics` names; all, if it is empty.
Json cluster_state_json(const Request& request, const ClusterState& state, std::span<const IndexEntry> indices,
                        const std::vector<std::string>& metrics);

}  // namespace troupe
