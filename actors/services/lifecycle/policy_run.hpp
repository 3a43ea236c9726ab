#pragma once

#include <cstdint>

#include "actors/services/lifecycle/index_policy.hpp"

namespace troupe {

/// Takes an index one step through `policy`, which is its own, and saves what came of it, a failure too. Returns when
/// the next step is due. Throws only if it cannot save.
std::int64_t advance_policy(PolicyStep& step, const IndexPolicy& policy);

}  // namespace troupe
