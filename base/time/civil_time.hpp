#pragma once

#include <compare>
#include <cstdint>

namespace troupe {

/// Division that rounds down, and its remainder. `divisor` is positive.
constexpr std::int64_t floor_div(std::int64_t value, std::int64_t divisor) {
  return value / divisor - static_cast<std::int64_t>(value % divisor < 0);
}
constexpr std::int64_t floor_mod(std::int64_t value, std::int64_t divisor) {
  const std::int64_t rest = value % divisor;
  return rest < 0 ? rest + divisor : rest;
}

constexpr std::int64_t nanos_per_second = 1'000'000'000;
constexpr std::int64_t seconds_per_day = 86400;
constexpr std::int64_t nanos_per_day = seconds_per_day * nanos_per_second;

/// A moment, counted from 1970-01-01T00:00:00Z.
struct Instant {
  std::int64_t seconds = 0;
  /// From 0 to 999,999,999.
  std::int32_t nanos = 0;

  static constexpr Instant from_millis(std::int64_t millis) {
    return {floor_div(millis, 1000), static_cast<std::int32_t>(floor_mod(millis, 1000) * 1'000'000)};
  }
  static constexpr Instant from_nanos(std::int64_t nanos) {
    return {floor_div(nanos, 1'000'000'000), static_cast<std::int32_t>(floor_mod(nanos, 1'000'000'000))};
  }
  /// Both round down, and stop at the ends of `int64_t`.
  std::int64_t to_millis() const { return in_units(1000); }
  std::int64_t to_nanos() const { return in_units(1'000'000'000); }

  auto operator<=>(const Instant&) const = default;  // NOLINT(modernize-use-nullptr)

 private:
  std::int64_t in_units(std::int64_t per_second) const {
    std::int64_t units = 0;
    if (__builtin_mul_overflow(seconds, per_second, &units) ||
        __builtin_add_overflow(units, nanos / (1'000'000'000 / per_second), &units)) {
      return seconds < 0 ? INT64_MIN : INT64_MAX;
    }
    return units;
  }
};

constexpr bool is_leap_year(std::int64_t year) { return year % 4 == 0 && (year % 100 != 0 || year % 400 == 0); }
constexpr int days_in_year(std::int64_t year) { return is_leap_year(year) ? 366 : 365; }
/// `month` is from 1 to 12.
int days_in_month(std::int64_t year, int month);
/// Days since 1970-01-01 in the proleptic Gregorian calendar.
std::int64_t days_from_civil(std::int64_t year, int month, int day);

/// What a wall clock and a calendar show, in no particular zone.
struct CivilTime {
  std::int64_t year = 1970;
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  std::int32_t nanos = 0;

  /// `local` counts from 1970-01-01T00:00:00 on this clock: an instant plus its zone's offset.
  static CivilTime from_local(Instant local);
  static CivilTime from_epoch_day(std::int64_t day) { return from_local({day * seconds_per_day}); }
  Instant to_local() const;

  std::int64_t epoch_day() const { return days_from_civil(year, month, day); }
  /// Monday is 1, Sunday 7.
  int day_of_week() const { return static_cast<int>(floor_mod(epoch_day() + 3, 7)) + 1; }
  int day_of_year() const { return static_cast<int>(epoch_day() - days_from_civil(year, 1, 1)) + 1; }
  std::int64_t nano_of_day() const { return ((hour * 60 + minute) * 60 + second) * nanos_per_second + nanos; }
  /// A day that the month lacks becomes its last.
  CivilTime plus_months(std::int64_t months) const;
  CivilTime plus_days(std::int64_t days) const;

  bool operator==(const CivilTime&) const = default;
};

}  // namespace troupe
