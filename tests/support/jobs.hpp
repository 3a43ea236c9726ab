#pragma once

#include <functional>
#include <vector>

#include "actors/runtime/job.hpp"

namespace troupe {

/// From a job: runs each body as a job of its own.
inline void all_at_once(const std::vector<std::function<void()>>& bodies) {
  this_job::in_parallel(bodies.size(), bodies.size(), [&](std::size_t at) { bodies[at](); });
}

}  // namespace troupe
