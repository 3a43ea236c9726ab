#pragma once

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/statistics.hpp"
#include "search/aggregations/values/value_spec.hpp"

namespace troupe::aggs {

/// Which of the `Statistics` an aggregation needs.
struct KeptStatistics {
  /// The numbers that a row has in a table.
  std::size_t width() const {
    return (count ? 1 : 0) + (min ? 1 : 0) + (max ? 1 : 0) + (sum ? 2 : 0) + (squares ? 2 : 0);
  }
  void append(const Statistics& statistics, std::vector<double>& numbers) const;
  /// Takes in the `width()` numbers that `append` gave.
  void add(const double* numbers, Statistics& merged) const;
  Statistics merge(std::span<const Part> row) const;
  AggregationTable combine(const Combination& rows) const;
  /// A property of each row. It may be an extended one if there is a `sigma`.
  std::vector<double> values(const AggregationTable& table, std::string_view property,
                             std::optional<double> sigma) const;

  bool count = false;
  bool sum = false;
  bool min = false;
  bool max = false;
  bool squares = false;
};

CollectorPtr make_stats_collector(BoundValues values, KeptStatistics kept);

}  // namespace troupe::aggs
