#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "search/aggregations/metrics/stats_collector.hpp"
#include "search/aggregations/sketches/distribution.hpp"

namespace troupe::aggs {

/// A metric's result for some documents, as bytes that can be combined with those for others. The empty string stands
/// for no documents. Transforms store these bytes, so their form must not change; damaged ones throw a 400.
class PartialMetric {
 public:
  virtual ~PartialMetric() = default;

  /// From a shard's row.
  virtual std::string of(const Part& row) const = 0;
  virtual std::string merge(std::span<const std::string_view> states) const = 0;
  /// For the documents of `whole` that are not those of `part`. An extreme or a set cannot be taken apart, and stays
  /// whole; merging `part` in again does not change it.
  virtual std::string without(std::string_view whole, std::string_view part) const = 0;
  /// What a response has as `value` or `values`; null stands for a number that is not finite.
  virtual Json show(std::string_view state) const = 0;
  /// The nearest state to a result that is only known as it was shown, for so many documents.
  virtual std::string from_shown(const Json& shown, double docs) const = 0;
};

/// `property` is one of those of `Statistics`.
PartialMetricPtr partial_statistic(std::string property, KeptStatistics kept);
PartialMetricPtr partial_cardinality(std::uint32_t threshold);
PartialMetricPtr partial_percentiles(Distribution::Method method, std::vector<double> percents, bool keyed);

}  // namespace troupe::aggs
