#pragma once

// What values point to. All of it lives in a `Heap`.

#include <cstdint>
#include <string_view>

#include "base/time/time_zone.hpp"
#include "search/script/painless/containers/hash_map.hpp"
#include "search/script/painless/containers/list.hpp"

namespace troupe::painless {

/// A `Type::date`, which stands for several of Java's classes. Those without a zone are held in UTC.
struct Moment {
  enum class Shape : std::uint8_t { zoned, instant, local_date, local_date_time };

  CivilTime civil() const { return zone == nullptr ? CivilTime::from_local(instant) : zone->to_civil(instant); }

  Instant instant;
  /// Null for UTC.
  const TimeZone* zone = nullptr;
  Shape shape = Shape::zoned;
};

/// A `Type::enumerator`: a day of the week, a month or a unit of time. These are static.
struct Enumerator {
  std::string_view name;
  std::int64_t value = 0;
};

struct Interval {
  std::int32_t start = 0;
  std::int32_t end = 0;
  std::int32_t gaps = 0;
};

}  // namespace troupe::painless
