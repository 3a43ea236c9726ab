#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "actors/cluster/state/index_resolver.hpp"
#include "base/json.hpp"

namespace troupe {

/// Which shards a search or a point in time reads.
struct ShardChoice {
  /// Names, aliases and wildcards, with commas between.
  std::string indices;
  IndicesOptions options;
  /// With commas between.
  std::string routing;
  std::string preference;
};

/// How a search is run. What is left unset comes from the cluster's settings.
struct SearchOptions {
  /// `dfs_query_then_fetch`.
  bool global_statistics = false;
  /// Whether shards share their bounds and hit counts.
  bool bounds = true;
  bool typed_keys = false;
  /// `rest_total_hits_as_int`.
  bool total_as_number = false;
  /// Whether the server itself asks; see `AggregationOptions`.
  bool internal = false;
  std::optional<bool> allow_partial_results;
  std::optional<bool> request_cache;
  std::optional<bool> phase_took;
  std::optional<std::chrono::nanoseconds> cancel_after;
  std::uint32_t max_concurrent_shard_requests = 5;
  std::optional<std::uint32_t> pre_filter_shard_size;
  std::optional<std::uint32_t> batched_reduce_size;
  TROUPE_FIELDS(global_statistics, bounds, typed_keys, total_as_number, internal, allow_partial_results, request_cache,
                phase_took, cancel_after, max_concurrent_shard_requests, pre_filter_shard_size, batched_reduce_size)
};

struct Search {
  ShardChoice shards;
  /// The body of a `_search`.
  Json body = Json::object();
  SearchOptions options;
  /// Opens a scroll, which is kept this long.
  std::optional<std::chrono::nanoseconds> scroll;
};

/// A scroll or a point in time is gone.
inline constexpr ErrorKind search_context_missing{404, "search_context_missing_exception"};

struct PointInTime {
  std::string id;
  std::int64_t creation_millis = 0;
  std::chrono::nanoseconds keep_alive{};
  std::uint32_t shard_count = 0;
  TROUPE_FIELDS(id, creation_millis, keep_alive, shard_count)
};

}  // namespace troupe
