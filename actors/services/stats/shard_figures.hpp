#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "actors/shards/shard_status.hpp"
#include "base/fields.hpp"

namespace troupe {

/// Which sections of `_stats` are wanted, and which parts of them by name.
struct FigureChoice {
  bool wants(std::string_view section) const;

  /// Empty for all.
  std::vector<std::string> sections;
  std::vector<std::string> fielddata_fields;
  std::vector<std::string> completion_fields;
  std::vector<std::string> search_groups;
  bool file_sizes = false;
  /// Whether the segments of closed indices count.
  bool unloaded_segments = false;
  /// The ids of the points in time whose segments are wanted, or "_all".
  std::vector<std::string> points_in_time;
  TROUPE_FIELDS(sections, fielddata_fields, completion_fields, search_groups, file_sizes, unloaded_segments,
                points_in_time)
};

/// What one copy of a shard holds and has done, or the sum over several. Every member that TROUPE_FIELDS lists adds up,
/// but for `log_age`, of which the greatest counts.
struct ShardFigures {
  /// How often something has run, how many run now, and how long they took.
  struct Timed {
    std::int64_t total = 0;
    std::int64_t current = 0;
    std::chrono::nanoseconds time{};
    TROUPE_FIELDS(total, current, time)
  };

  struct Phases {
    Timed query;
    Timed fetch;
    Timed suggest;
    TROUPE_FIELDS(query, fetch, suggest)
  };

  /// Bytes of all fields, and of those that were chosen by name.
  struct FieldBytes {
    std::uint64_t total = 0;
    std::map<std::string, std::uint64_t> by_field;
    TROUPE_FIELDS(total, by_field)
  };

  struct Volume {
    std::uint64_t docs = 0;
    std::uint64_t bytes = 0;
    TROUPE_FIELDS(docs, bytes)
  };

  struct Writes {
    std::uint64_t indexed = 0;
    std::uint64_t deleted = 0;
    std::int64_t failed = 0;
    std::int64_t noop_updates = 0;
    std::chrono::nanoseconds time{};
    bool throttled = false;
    std::chrono::nanoseconds throttle_time{};
    std::int64_t indexing = 0;
    std::int64_t deleting = 0;
    std::chrono::nanoseconds delete_time{};
    TROUPE_FIELDS(indexed, deleted, failed, noop_updates, time, throttled, throttle_time, indexing, deleting,
                  delete_time)
  };

  struct Cache {
    std::int64_t bytes = 0;
    std::int64_t evictions = 0;
    std::int64_t hits = 0;
    std::int64_t misses = 0;
    TROUPE_FIELDS(bytes, evictions, hits, misses)
  };

  /// `fielddata` and `completion`, which take a look at every field, stay empty unless they are chosen.
  static ShardFigures of(const ShardStats& stats, const FigureChoice& choice);
  ShardFigures& operator+=(const ShardFigures& other);

  /// How many copies this is the sum of.
  std::uint64_t copies = 0;
  /// In segments; nested documents count.
  Volume stored;
  std::uint64_t deleted_docs = 0;
  std::uint64_t segments = 0;
  std::uint64_t buffer_bytes = 0;
  /// In the log, beyond the last commit.
  Volume logged;
  std::chrono::nanoseconds log_age{};
  Writes writes;
  Timed gets_found;
  Timed gets_missing;
  Phases searches;
  std::map<std::string, Phases> search_groups;
  std::int64_t failed_queries = 0;
  Timed scrolls;
  Timed points_in_time;
  Timed merges;
  /// The inputs of the merges that have ended, and of those that run.
  Volume merged;
  Volume merging;
  Timed refreshes;
  std::uint64_t refresh_listeners = 0;
  Timed flushes;
  std::uint64_t periodic_flushes = 0;
  /// The recoveries that it feeds as a primary, and whether it recovers from one.
  std::int64_t recoveries_served = 0;
  std::int64_t recoveries_received = 0;
  FieldBytes fielddata;
  FieldBytes completion;
  Cache request_cache;
  TROUPE_FIELDS(copies, stored, deleted_docs, segments, buffer_bytes, logged, log_age, writes, gets_found, gets_missing,
                searches, search_groups, failed_queries, scrolls, points_in_time, merges, merged, merging, refreshes,
                refresh_listeners, flushes, periodic_flushes, recoveries_served, recoveries_received, fielddata,
                completion, request_cache)
};

}  // namespace troupe
