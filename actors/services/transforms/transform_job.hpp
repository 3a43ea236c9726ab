#pragma once

#include "actors/cluster/leader_jobs.hpp"
#include "actors/services/transforms/transform_tools.hpp"

namespace troupe {

/// Runs each enabled transform on its schedule, until it ends or a user changes it. The arguments must outlive the
/// jobs.
LeaderJobKind transform_jobs(Cluster& cluster, const TransformTools& tools);

}  // namespace troupe
