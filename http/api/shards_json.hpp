#pragma once

#include "actors/services/stats/shard_summary.hpp"
#include "base/json.hpp"

namespace troupe {

/// `{"_shards": {...}}`
Json shards_json(const ShardSummary& summary);

/// The members of an error, as an object.
Json error_json(const Error& error);

}  // namespace troupe
