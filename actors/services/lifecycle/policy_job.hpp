#pragma once

#include "actors/cluster/leader_jobs.hpp"
#include "actors/services/lifecycle/policy_step.hpp"

namespace troupe {

/// Two jobs serve all managed indices: one merges and takes snapshots, and the other does the rest.
LeaderJobKind index_policy_jobs(const LifecycleTools& tools);

}  // namespace troupe
