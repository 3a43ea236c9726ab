#pragma once

#include <vector>

#include "actors/cluster/state/allocation_verdict.hpp"
#include "base/json.hpp"

namespace troupe {

/// A list of deciders, each with its decision and explanation. Those that permit are listed only `with_yes`.
Json verdicts_json(const std::vector<Verdict>& verdicts, bool with_yes);

}  // namespace troupe
