#pragma once

#include <utility>

#include "search/query/query.hpp"

namespace troupe {

/// Weighs a query that is no part of the search's own: hits show neither its names nor its inner hits, and its clauses
/// are counted by themselves.
inline WeightPtr weigh_aside(const Query& query, ShardContext& shard, Scoring scoring = {}) {
  auto named_queries = std::exchange(shard.named_queries, {});
  auto inner_hits = std::exchange(shard.inner_hits, {});
  const std::uint32_t clause_count = std::exchange(shard.clause_count, 0);
  WeightPtr weight = query.weigh(shard, scoring);
  shard.named_queries = std::move(named_queries);
  shard.inner_hits = std::move(inner_hits);
  shard.clause_count = clause_count;
  return weight;
}

}  // namespace troupe
