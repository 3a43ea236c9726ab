#pragma once

// The days of a `GregorianCalendar`, on which October 15, 1582 follows October 4 of the Julian calendar. Days are
// counted from 1970-01-01, months from 0 and without limit, and the year before 1 is 0.

#include "base/time/civil_time.hpp"

namespace troupe::painless {

constexpr std::int64_t year_of_reform = 1582;
constexpr std::int64_t first_gregorian_day = -141'427;

/// The Julian calendar repeats every four years. These are counted from March of the year 0.
constexpr std::int64_t days_per_julian_cycle = 1461;
constexpr std::int64_t first_julian_cycle_start = -719'470;

inline std::int64_t gregorian_month_start(std::int64_t year, std::int64_t month) {
  return days_from_civil(year + floor_div(month, 12), static_cast<int>(floor_mod(month, 12)) + 1, 1);
}

inline std::int64_t julian_month_start(std::int64_t year, std::int64_t month) {
  // The four years from March 2000 look like any such cycle.
  const std::int64_t months = year * 12 + month - 2;
  return first_julian_cycle_start + floor_div(months, 48) * days_per_julian_cycle +
         gregorian_month_start(2000, 2 + floor_mod(months, 48)) - gregorian_month_start(2000, 2);
}

inline std::int64_t legacy_month_start(std::int64_t year, std::int64_t month) {
  const std::int64_t day = gregorian_month_start(year, month);
  return day >= first_gregorian_day ? day : julian_month_start(year, month);
}

/// Only its year, month (from 1) and day have a meaning.
inline CivilTime legacy_date_of(std::int64_t day) {
  if (day >= first_gregorian_day) return CivilTime::from_epoch_day(day);
  const std::int64_t days = day - first_julian_cycle_start;
  CivilTime date = CivilTime::from_epoch_day(gregorian_month_start(2000, 2) + floor_mod(days, days_per_julian_cycle));
  date.year += floor_div(days, days_per_julian_cycle) * 4 - 2000;
  return date;
}

/// Sunday is 1.
constexpr int legacy_day_of_week(std::int64_t day) { return static_cast<int>(floor_mod(day + 4, 7)) + 1; }

/// The first day from `day` on that is such a day of the week.
constexpr std::int64_t next_or_same(std::int64_t day, std::int64_t day_of_week) {
  return day + floor_mod(day_of_week - legacy_day_of_week(day), 7);
}

}  // namespace troupe::painless
