#pragma once

// What a shard and the coordinator tell each other about a query.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/scoring/statistics.hpp"
#include "search/sort/hit.hpp"
#include "search/suggest/suggest.hpp"

namespace troupe {

/// A shard's part in a search.
struct ShardRole {
  std::uint32_t place = 0;
  std::uint32_t shard_count = 1;
  /// Whether this is a page of a scroll, and the last hit of the page before.
  bool scroll = false;
  std::optional<Hit> after;
  /// Into how many parts it may divide its aggregations. It stays in its process, as they do.
  std::uint32_t aggregating_parts = 1;
  TROUPE_FIELDS(place, shard_count, scroll, after)
};

/// What a survey is to find out, beyond the shard's version.
struct SurveyScope {
  /// Such a survey needs no look at the query, and nothing stays for it.
  bool is_empty() const { return !matches && !statistics; }

  bool matches = false;
  bool statistics = false;
  TROUPE_FIELDS(matches, statistics)
};

/// What a shard can tell before it runs the query.
struct ShardSurvey {
  bool can_match = true;
  /// No document's first sort value is better; none if that is not known.
  std::optional<SortValue> best;
  /// Only for `dfs_query_then_fetch`.
  ScoringStatistics statistics;
  /// Whether `can_match` depends on `now`.
  bool volatile_answer = false;
  TROUPE_FIELDS(can_match, best, statistics, volatile_answer)
};

/// What a shard has found since it last reported.
struct Findings {
  /// The sort values of hits that are among its best so far, each document at most once.
  std::vector<std::vector<SortValue>> best;
  std::uint64_t matches = 0;
  TROUPE_FIELDS(best, matches)
};

/// What all shards' findings spare each of them.
struct Limits {
  /// The sort values of the last hit of the page so far: what is strictly worse cannot be on it. Empty for none.
  std::vector<SortValue> bottom;
  /// More documents match than the total has to show.
  bool enough_hits = false;
  TROUPE_FIELDS(bottom, enough_hits)
};

struct ShardProfile {
  /// The arrival of `Limits`.
  struct Event {
    std::int64_t nanos = 0;
    std::uint64_t docs_visited = 0;
    /// As `sort` shows values; null if only the cutoff is new.
    Json bottom;
    bool enough_hits = false;
    TROUPE_FIELDS(nanos, docs_visited, bottom, enough_hits)
  };

  std::string node;
  std::string query;
  std::string plan;
  /// From the start of the query phase on the shard to its end, other actors' turns included.
  std::int64_t elapsed_nanos = 0;
  std::uint64_t docs_visited = 0;
  std::uint64_t blocks_skipped = 0;
  std::vector<Event> events;
  TROUPE_FIELDS(node, query, plan, elapsed_nanos, docs_visited, blocks_skipped, events)
};

/// The outcome of the query phase on one shard.
struct ShardResult {
  /// Best first.
  std::vector<Hit> hits;
  /// With `collapse`, each hit's group.
  std::vector<SortValue> groups;
  /// Exact unless it, or all shards' sum, is above what the request counts up to.
  std::uint64_t matches = 0;
  /// NaN where it was not tracked.
  float max_score = std::numeric_limits<float>::quiet_NaN();
  bool timed_out = false;
  bool terminated_early = false;
  /// Whether the answer depends on `now` or on chance.
  bool volatile_answer = false;
  std::optional<AggregationPart> aggregations;
  /// Those of its further parts, which count from 1. They stay in their process.
  std::vector<AggregationPart> further_aggregations;
  std::optional<ShardSuggestions> suggestions;
  std::optional<ShardProfile> profile;
  TROUPE_FIELDS(hits, groups, matches, max_score, timed_out, terminated_early, volatile_answer, aggregations,
                suggestions, profile)
};

}  // namespace troupe
