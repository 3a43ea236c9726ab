#pragma once

#include <vector>

#include "search/aggregations/buckets/ranges.hpp"
#include "search/aggregations/values/value_spec.hpp"

namespace troupe::aggs {

/// `ranges` are sorted. Where the values are a field's own, the ends are read with its precision: rounded as a
/// document's value is for a float, and with all their digits for an integer.
CollectorPtr make_number_range_collector(const Aggregation& aggregation, BoundValues values,
                                         std::vector<NumberRange> ranges);

}  // namespace troupe::aggs
