#pragma once

#include "actors/cluster/leader_jobs.hpp"

namespace troupe {

class SnapshotService;

/// A job for each snapshot policy that is enabled.
LeaderJobKind snapshot_policy_jobs(Cluster& cluster, SnapshotService& snapshots);

}  // namespace troupe
