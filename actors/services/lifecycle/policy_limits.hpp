#pragma once

// What holds for storing a policy of either kind.

#include <cstdint>
#include <optional>
#include <string>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// Throws a 400 if either is too long: a managed index keeps a copy of both.
void check_policy_size(const std::string& id, const Json& policy);

/// The version under which to store a policy among `all`, which each have a `version`. Without `if_version` it must be
/// new, and there must be fewer than `limit`. Throws a 409 or a 400.
std::int64_t next_policy_version(const ClusterState::Definitions& all, const std::string& id,
                                 std::optional<std::int64_t> if_version, std::size_t limit);

}  // namespace troupe
