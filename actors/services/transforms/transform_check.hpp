#pragma once

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/transforms/transform.hpp"
#include "actors/services/transforms/transform_tools.hpp"

namespace troupe {

/// From a job. Throws a 400 or 404 unless a new transform can run on its source and target as they are now.
void check_transform(const TransformTools& tools, const Transform& transform);

}  // namespace troupe
