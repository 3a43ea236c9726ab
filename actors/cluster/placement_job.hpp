#pragma once

#include "actors/cluster/leader_jobs.hpp"

namespace troupe {

/// Plans the placement anew whenever the members change, or the place of one that has left runs out.
LeaderJobKind placement_job(Cluster& cluster);

}  // namespace troupe
