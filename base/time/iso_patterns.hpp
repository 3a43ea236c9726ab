#pragma once

#include "base/time/date_pattern.hpp"

namespace troupe {

/// The constants of Java's `DateTimeFormatter`, and what its classes read by default.
enum class IsoPattern : std::uint8_t {
  basic_date,
  date,
  date_time,
  instant,
  local_date,
  local_date_time,
  local_time,
  offset_date,
  offset_date_time,
  offset_time,
  ordinal_date,
  time,
  week_date,
  zoned_date_time,
  rfc_1123,
  year,
  year_month,
  month_day,
  /// A local date and time, up to the seconds.
  whole_seconds,
};

DatePattern iso_pattern(IsoPattern which);

}  // namespace troupe
