#pragma once

#include "base/error.hpp"

namespace troupe {

inline constexpr ErrorKind copy_not_ready{503, "illegal_index_shard_state_exception"};
inline constexpr ErrorKind no_shard_available{503, "no_shard_available_action_exception"};
inline constexpr ErrorKind stale_primary{503, "stale_primary_exception"};
inline constexpr ErrorKind unavailable_shards{503, "unavailable_shards_exception"};

}  // namespace troupe
