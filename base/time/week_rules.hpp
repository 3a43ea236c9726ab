#pragma once

#include <cstdint>

#include "base/time/civil_time.hpp"

namespace troupe {

/// How weeks are counted, as Java's `WeekFields`. The default is ISO 8601.
struct WeekRules {
  /// From 1, on `first_day`.
  int day_in_week(int day_of_week) const { return (day_of_week - first_day + 7) % 7 + 1; }
  /// The epoch day that starts week 1 of the month or year whose first day is `period_start`.
  std::int64_t first_week_start(std::int64_t period_start) const {
    const std::int64_t surely_within = period_start + minimal_days - 1;
    return surely_within - floor_mod(surely_within + 4 - first_day, 7);
  }
  /// The week of `day` in that month or year; 0 before week 1.
  int week_in(std::int64_t period_start, std::int64_t day) const {
    return static_cast<int>(floor_div(day - first_week_start(period_start), 7)) + 1;
  }

  // A week-based year has whole weeks.

  std::int64_t year_start(std::int64_t week_year) const { return first_week_start(days_from_civil(week_year, 1, 1)); }
  int weeks_in_year(std::int64_t week_year) const {
    return static_cast<int>((year_start(week_year + 1) - year_start(week_year)) / 7);
  }
  std::int64_t year_of(const CivilTime& date) const {
    const std::int64_t day = date.epoch_day();
    return day < year_start(date.year) ? date.year - 1 : day < year_start(date.year + 1) ? date.year : date.year + 1;
  }
  int week_of(const CivilTime& date) const { return week_in(days_from_civil(year_of(date), 1, 1), date.epoch_day()); }

  bool operator==(const WeekRules&) const = default;

  /// Monday is 1, Sunday 7.
  int first_day = 1;
  /// How many days of a month or a year its first week has at least.
  int minimal_days = 4;
};

}  // namespace troupe
