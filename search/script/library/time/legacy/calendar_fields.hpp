#pragma once

#include <unicode/ucal.h>

#include <array>
#include <utility>

#include "base/time/week_rules.hpp"

namespace troupe::painless {

/// What a `Calendar` shows. Its fields may contradict each other, and then those that were set last count.
class CalendarFields {
 public:
  /// ICU numbers them as Java does. The offsets are not kept here.
  using Field = UCalendarDateFields;

  static constexpr int before_christ = 0;
  static constexpr int anno_domini = 1;
  static constexpr std::int64_t millis_per_day = seconds_per_day * 1000;

  /// The least and the greatest value of a field, whatever the date.
  static std::pair<int, int> range(Field field);

  std::int32_t operator[](Field field) const { return values_[field]; }
  /// Whether it was worked out from a moment, and not set or cleared since.
  bool is_derived(Field field) const { return ages_[field] == derived; }
  /// The year before 1 is 0.
  std::int64_t signed_year() const;

  void set(Field field, std::int32_t value);
  void clear(Field field);
  /// Gives all fields the values of a wall clock, but leaves which of them count.
  void show(std::int64_t day, std::int64_t milli_of_day, WeekRules weeks);
  /// Makes all fields count alike, and less than any that is set later.
  void mark_derived() { ages_.fill(derived); }
  /// Changes a value, and not how much it counts.
  void correct(Field field, std::int32_t value) { values_[field] = value; }

  /// The day that the fields mean, and the time from its start, which may lead into another.
  std::int64_t day(WeekRules weeks) const;
  std::int64_t milli_of_day() const;
  /// Whether all that were set have the same values in `other`.
  bool agree_with(const CalendarFields& other) const;

 private:
  static constexpr std::uint32_t unset = 0;
  static constexpr std::uint32_t derived = 1;

  bool has(Field field) const { return ages_[field] != unset; }
  std::int64_t value_or(Field field, std::int64_t otherwise) const { return has(field) ? values_[field] : otherwise; }
  /// Of two fields that only count together.
  std::uint32_t joint_age(Field one, Field other) const;
  /// The field that places the day in its month or year.
  Field leading_field() const;
  std::int64_t day_by(Field leading, WeekRules weeks, std::int64_t (*month_start)(std::int64_t, std::int64_t)) const;

  std::array<std::int32_t, UCAL_ZONE_OFFSET> values_{};
  /// The greater, the later it was set.
  std::array<std::uint32_t, UCAL_ZONE_OFFSET> ages_{};
  std::uint32_t latest_age_ = derived;
};

/// The year that the week of `day` belongs to.
std::int64_t legacy_week_year(std::int64_t day, WeekRules weeks);

}  // namespace troupe::painless
