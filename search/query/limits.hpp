#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {

/// How deep queries may nest, and the groups of a query string.
constexpr int max_query_depth = 100;

inline constexpr ErrorKind clause_limit_error{400, "too_many_clauses"};

/// `indices.query.bool.max_clause_count`.
std::uint32_t max_clause_count(const ShardContext& shard);
/// Notes more leaf clauses in the query that is being weighed; throws once it has too many.
void count_clauses(ShardContext& shard, std::size_t count = 1);
Error too_many_clauses(const ShardContext& shard);

/// Lasts while a query is weighed. The outermost one has the count of clauses to itself, so that the queries of one
/// search, such as those of a `filters` aggregation, do not add up.
class ClauseScope {
 public:
  explicit ClauseScope(ShardContext& shard) : count_(shard.clause_count), outermost_(count_ == 0) {
    if (outermost_) count_ = 1;
  }
  ClauseScope(const ClauseScope&) = delete;
  ClauseScope& operator=(const ClauseScope&) = delete;
  ~ClauseScope() {
    if (outermost_) count_ = 0;
  }

 private:
  /// One more than the clauses so far, within any scope.
  std::uint32_t& count_;
  bool outermost_;
};

/// Throws if `search.allow_expensive_queries` is off. `queries` is the message's subject, as in "[fuzzy] queries".
void require_expensive_queries(const ShardContext& shard, std::string_view queries, std::string_view advice = {});
/// Throws if `text` is longer than `search.query.max_query_string_length`.
void check_query_string_length(const Settings& cluster_settings, std::string_view text);
/// Throws if `pattern` is longer than `index.max_regex_length`.
void check_regexp_length(const ShardContext& shard, std::string_view pattern);

}  // namespace troupe
