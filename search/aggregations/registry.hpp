#pragma once

#include <string_view>

#include "search/aggregations/framework/aggregation.hpp"

namespace troupe::aggs {

/// How to make one type of aggregation. Exactly one of the functions is set.
struct AggregationType {
  std::string_view name;
  /// See `are_divisible`.
  enum Division { whole, divisible } division;
  AggregationPtr (*make)(Definition&) = nullptr;
  PipelinePtr (*make_pipeline)(Definition&) = nullptr;
};

/// Throws a 400 for a name that is unknown. Only an `internal` search knows the types that serve transforms.
const AggregationType& aggregation_type(std::string_view name, bool internal = false);

}  // namespace troupe::aggs
