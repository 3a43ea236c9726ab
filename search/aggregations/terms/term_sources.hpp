#pragma once

#include <functional>

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// The sources of each row's terms, with their leaders or their first pages. A source is a pool, or a shard that is in
/// none.
class TermSources {
 public:
  using TakeWhole = std::function<void(std::uint32_t, TermRow&)>;

  /// `first` are the shards' first results. A row that one pool of this process has all of goes to `take_whole`
  /// instead, unless that is empty, and has no sources.
  TermSources(Reduction& reduction, const Aggregation& aggregation, const TermPlan& plan, const Rows& first,
              const TakeWhole& take_whole = {});

  const Rows& rows() const { return rows_; }
  /// Those that have sources.
  const std::vector<std::uint32_t>& open() const { return open_; }

 private:
  const AggregationQuestion question_;
  Round round_;
  Rows rows_;
  std::vector<std::uint32_t> open_;
};

}  // namespace troupe::aggs
