#pragma once

#include <chrono>
#include <span>

#include "actors/services/search/shard_choice.hpp"
#include "search/phases/search_request.hpp"

namespace troupe {

/// Logs a search that took as long as a slow-log threshold of the cluster, or of one of its indices.
void log_if_slow(const SearchRequest& request, std::span<const ShardTarget> shards, std::chrono::nanoseconds took);

}  // namespace troupe
