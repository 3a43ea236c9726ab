#pragma once

#include <algorithm>
#include <cmath>

#include "search/script/painless/arithmetic.hpp"

namespace troupe::painless {

/// Encloses some numbers, or booleans as 0 and 1. Unless it is `known`, they may be anything, NaN included.
struct ValueRange {
  static ValueRange of(double value) { return {value, value}; }
  bool known() const { return std::isfinite(low) && std::isfinite(high); }
  bool is(double value) const { return low == value && high == value; }

  double low = NAN;
  double high = NAN;
};

/// Of a function that only rises, or only falls, with each argument.
template <class Function>
ValueRange range_by_corners(ValueRange a, ValueRange b, const Function& function) {
  if (!a.known() || !b.known()) return {};
  const double first = function(a.low, b.low);
  ValueRange range = ValueRange::of(first);
  bool finite = std::isfinite(first);
  const auto add = [&](double value) {
    finite = finite && std::isfinite(value);
    range = {std::min(range.low, value), std::max(range.high, value)};
  };
  if (a.low != a.high) add(function(a.high, b.low));
  if (b.low != b.high) add(function(a.low, b.high));
  if (a.low != a.high && b.low != b.high) add(function(a.high, b.high));
  return finite ? range : ValueRange{};
}

/// Of `op` on operands of `type`.
ValueRange binary_range(Op op, Type type, ValueRange a, ValueRange b);
/// Of a cast to `type`. Unknown where integers would wrap around, or be too large for a double.
ValueRange cast_range(Type type, ValueRange a);
ValueRange select_range(ValueRange condition, ValueRange yes, ValueRange no);

}  // namespace troupe::painless
