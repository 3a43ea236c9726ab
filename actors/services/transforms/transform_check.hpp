#pragma once

#include "actors/node/node.hpp"
#include "actors/services/transforms/transform.hpp"

namespace troupe {

/// From a job. Throws a 400 or 404 unless a new transform can run on its source and target as they are now.
void check_transform(Node& node, const Transform& transform);

}  // namespace troupe
