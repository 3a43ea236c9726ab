#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "base/fields.hpp"

namespace troupe {

/// The column values from `min` to `max`, both included. Empty by default.
struct ValueBounds {
  std::int64_t min = INT64_MAX;
  std::int64_t max = INT64_MIN;

  static constexpr ValueBounds everything() { return {INT64_MIN, INT64_MAX}; }

  bool empty() const { return min > max; }
  bool contains(std::int64_t value) const { return min <= value && value <= max; }
  bool contains(ValueBounds other) const { return min <= other.min && other.max <= max; }
  bool overlaps(ValueBounds other) const { return std::max(min, other.min) <= std::min(max, other.max); }
  void extend(ValueBounds other) { *this = {std::min(min, other.min), std::max(max, other.max)}; }

  bool operator==(const ValueBounds&) const = default;
  TROUPE_FIELDS(min, max)
};

/// `ranges` ascend and are disjoint.
inline bool any_overlaps(std::span<const ValueBounds> ranges, ValueBounds values) {
  const auto first = std::ranges::lower_bound(ranges, values.min, {}, &ValueBounds::max);
  return first != ranges.end() && first->overlaps(values);
}

}  // namespace troupe
