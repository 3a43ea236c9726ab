#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "base/mutex.hpp"
#include "index/shard/shard_stats.hpp"

namespace troupe {

/// How often, and for how long, something ran.
struct ActivityCounter {
  std::atomic<std::int64_t> total = 0;
  std::atomic<std::int64_t> current = 0;
  std::atomic<std::int64_t> nanos = 0;
};

/// One shard's figures for `_stats`. The shard actor owns them and its readers update them; no search reads them.
struct SearchCounters {
  struct Group {
    ActivityCounter query;
    ActivityCounter fetch;
    ActivityCounter suggest;
  };

  Group all;
  ActivityCounter scroll;
  ActivityCounter point_in_time;
  std::atomic<std::int64_t> failed_queries = 0;
  std::atomic<std::int64_t> cache_hits = 0;
  std::atomic<std::int64_t> cache_misses = 0;
  std::atomic<std::int64_t> cache_evictions = 0;
  std::atomic<std::int64_t> cache_bytes = 0;
  /// By the names in requests' `stats`.
  std::map<std::string, Group> groups ABSL_GUARDED_BY(groups_mutex);
  Mutex groups_mutex;

  /// The segments that points in time hold, by their ids.
  using HeldSegments = std::multimap<std::string, std::vector<SegmentStats>>;
  HeldSegments held ABSL_GUARDED_BY(held_mutex);
  Mutex held_mutex;
};

}  // namespace troupe
