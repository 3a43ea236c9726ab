#pragma once

#include <span>

namespace troupe::aggs {

/// Sorts numbers, of which none is NaN, in about linear time.
void sort_numbers(std::span<double> numbers);

}  // namespace troupe::aggs
