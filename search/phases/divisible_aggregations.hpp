#pragma once

#include "base/json.hpp"

namespace troupe {

/// Whether a request's `aggs`, which have been parsed, give the same answer however a shard's matches are divided into
/// parts that are then reduced like shards. Samplers, estimated quantiles and whatever reads unmatched documents do
/// not.
bool are_divisible(const Json& aggregations);

}  // namespace troupe
