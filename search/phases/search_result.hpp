#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "search/sort/hit.hpp"

namespace troupe {

struct ShardFailure {
  std::string index;
  std::uint32_t shard = 0;
  std::string node;
  Error error;

  Json to_json() const;
  TROUPE_FIELDS(index, shard, node, error)
};

/// The kind of a `search_phase_error`, whose status is that of its causes.
inline constexpr ErrorKind search_phase_failure{500, "search_phase_execution_exception"};

/// The error of a search that failed in `phase`, on these shards or else in the coordinator.
Error search_phase_error(std::string_view phase, std::string reason, const std::vector<ShardFailure>& failures,
                         Error cause);

/// How long each phase of a search took, in milliseconds and by OpenSearch's names.
struct PhaseTimes {
  std::int64_t dfs_pre_query = 0;
  std::int64_t query = 0;
  std::int64_t fetch = 0;
  std::int64_t dfs_query = 0;
  std::int64_t expand = 0;
  std::int64_t can_match = 0;
  TROUPE_FIELDS(dfs_pre_query, query, fetch, dfs_query, expand, can_match)
};

/// The answer to a search.
struct SearchResult {
  struct Total {
    std::uint64_t value = 0;
    /// Otherwise `value` is a lower bound.
    bool exact = true;
    TROUPE_FIELDS(value, exact)
  };

  struct FetchedHit {
    Hit hit;
    /// With `collapse`, the hit's group.
    SortValue group;
    /// The members of the hit's JSON object, without the braces.
    std::string members;

    Json to_json() const { return Json::parse('{' + members + '}'); }
    TROUPE_FIELDS(hit, group, members)
  };

  /// Writes the members of a `_search` response into the object that is open.
  void write_members(JsonWriter& out, bool total_as_number) const;
  /// Writes the members `_shards` and `hits`.
  void write_shards(JsonWriter& out) const;
  void write_hits(JsonWriter& out, bool total_as_number) const;
  /// About what it takes, in memory and as JSON.
  std::size_t size_bytes() const;

  std::string scroll_id;
  std::string pit_id;
  std::int64_t took_millis = 0;
  /// Only with `phase_took`.
  std::optional<PhaseTimes> phase_times;
  bool timed_out = false;
  /// Only with `terminate_after`.
  std::optional<bool> terminated_early;
  std::uint32_t reduce_phases = 1;
  std::uint32_t shard_count = 0;
  std::uint32_t skipped_shards = 0;
  std::vector<ShardFailure> failures;
  /// None if the request turned counting off.
  std::optional<Total> total;
  /// NaN for none.
  float max_score = std::numeric_limits<float>::quiet_NaN();
  std::vector<FetchedHit> hits;
  /// JSON values; empty where the request did not ask.
  std::string aggregations;
  std::string suggestions;
  std::string profile;
  TROUPE_FIELDS(scroll_id, pit_id, took_millis, phase_times, timed_out, terminated_early, reduce_phases, shard_count,
                skipped_shards, failures, total, max_score, hits, aggregations, suggestions, profile)
};

}  // namespace troupe
