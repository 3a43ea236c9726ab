#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/fields.hpp"
#include "base/json.hpp"
#include "search/query/query.hpp"
#include "search/sort/sort.hpp"

namespace troupe {

class Aggregations;
class FetchSpec;
class Suggesters;

/// A search before it is parsed, with all that parsing needs: the form in which it crosses to another process.
struct SearchSource {
  /// What holds for one of the indices.
  struct Scope {
    /// The query of the aliases through which the index is reached, or null.
    Json filter;
    float boost = 1;
    TROUPE_FIELDS(filter, boost)
  };

  /// An object.
  Json body = Json::object();
  /// By index name; only those with a filter or a boost.
  std::map<std::string, Scope> scopes;
  std::int64_t now_millis = 0;
  Settings cluster_settings;
  /// The stored scripts and documents that parsing asked for, in order.
  std::vector<Json> lookups;
  /// The fields of the sort to which the indices give different types.
  std::vector<std::string> mixed_fields;
  /// `rest_total_hits_as_int`.
  bool total_as_number = false;
  /// See `AggregationOptions`.
  bool internal = false;
  std::vector<std::string> real_fields{};
  TROUPE_FIELDS(body, scopes, now_millis, cluster_settings, lookups, mixed_fields, total_as_number, internal,
                real_fields)
};

struct Rescore {
  enum class Mode { total, multiply, avg, max, min };

  std::uint32_t window = 10;
  QueryPtr query;
  float query_weight = 1;
  float rescore_weight = 1;
  Mode mode = Mode::total;
};

struct Collapse {
  std::string field;
  /// Each is the body of a search within a group, with its `name`.
  std::vector<Json> inner_hits;
  /// How many of those searches run at once.
  std::uint32_t concurrency = 8;
};

/// One of `count` disjoint parts of the documents.
struct Slice {
  std::string field;
  std::uint32_t id = 0;
  std::uint32_t count = 0;
};

/// A parsed search. Immutable; shared by all of its actors in a process.
struct SearchRequest {
  static constexpr std::int64_t count_nothing = -1;
  static constexpr std::int64_t count_everything = INT64_MAX;

  /// Notes what `context` answers in the request's source. Without a context, those notes answer.
  static std::shared_ptr<const SearchRequest> parse(SearchSource source, ParseContext* context);

  /// What a `track_total_hits`, which may be null, makes `count_up_to`. Throws a 400 for a bad one.
  static std::int64_t count_limit(const Json* given, bool total_as_number);

  /// How many hits a shard sends.
  std::uint32_t depth() const { return size == 0 ? 0 : from + size; }
  /// How many it collects, before it rescores them.
  std::uint32_t collected_depth() const;
  /// Whether a shard may drop the hits that are worse than the page's last so far.
  bool takes_bounds() const { return depth() != 0 && rescores.empty() && !collapse; }
  /// Whether a shard must look at every match, whatever the page and the total need.
  bool visits_all_matches() const { return aggregations || terminate_after != 0 || tracks_max_score(); }
  /// Whether the best score is wanted, and is not the first hit's.
  bool tracks_max_score() const { return track_scores && size != 0 && !sort.relevance; }

  SearchSource source;
  /// Null for all documents.
  QueryPtr query;
  QueryPtr post_filter;
  std::map<std::string, QueryPtr> index_filters;
  Sort sort;
  /// Null if there is none.
  Json search_after;
  std::uint32_t from = 0;
  std::uint32_t size = 10;
  /// The total is exact up to this.
  std::int64_t count_up_to = 10'000;
  bool track_scores = false;
  std::optional<float> min_score;
  /// For each shard; 0 for no limit.
  std::uint32_t terminate_after = 0;
  std::optional<std::chrono::nanoseconds> timeout;
  bool profile = false;
  std::vector<std::string> stats_groups;
  std::vector<Rescore> rescores;
  std::optional<Collapse> collapse;
  std::optional<Slice> slice;
  std::shared_ptr<const FetchSpec> fetch;
  std::shared_ptr<const Aggregations> aggregations;
  /// See `are_divisible`.
  bool aggregates_in_parts = false;
  std::shared_ptr<const Suggesters> suggesters;
  /// Whether the request asks for suggestions and nothing else, so that no query runs.
  bool suggest_only = false;
};

using SearchRequestPtr = std::shared_ptr<const SearchRequest>;

}  // namespace troupe
