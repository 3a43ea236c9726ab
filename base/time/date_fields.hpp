#pragma once

// The numbers that can be read off a date, as Java's `TemporalField`s.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/time/week_rules.hpp"

namespace troupe {

inline constexpr ErrorKind date_error{400, "date_time_exception"};
inline constexpr ErrorKind unsupported_temporal{400, "unsupported_temporal_type_exception"};
inline constexpr ErrorKind date_parse_error{400, "date_time_parse_exception"};

/// Whether a date lacks a field that was asked of it, or has one that is out of range.
inline bool is_date_field_error(const Error& error) { return error.is(date_error) || error.is(unsupported_temporal); }

enum class DateField : std::uint8_t {
  // `ChronoField`, in its order.
  nano_of_second,
  nano_of_day,
  micro_of_second,
  micro_of_day,
  milli_of_second,
  milli_of_day,
  second_of_minute,
  second_of_day,
  minute_of_hour,
  minute_of_day,
  hour_of_am_pm,
  clock_hour_of_am_pm,
  hour_of_day,
  clock_hour_of_day,
  am_pm_of_day,
  day_of_week,
  aligned_day_of_week_in_month,
  aligned_day_of_week_in_year,
  day_of_month,
  day_of_year,
  epoch_day,
  aligned_week_of_month,
  aligned_week_of_year,
  month_of_year,
  proleptic_month,
  year_of_era,
  year,
  era,
  instant_seconds,
  offset_seconds,
  // `IsoFields` and `JulianFields`.
  day_of_quarter,
  quarter_of_year,
  iso_week,
  iso_week_year,
  julian_day,
  modified_julian_day,
  rata_die,
  // These depend on `WeekRules`.
  day_in_week,
  week_of_month,
  week_of_year,
  week,
  week_year,
};
constexpr std::size_t date_field_count = static_cast<std::size_t>(DateField::week_year) + 1;

/// A set of fields.
using DateFields = std::uint64_t;
template <class... Each>
constexpr DateFields date_fields(Each... each) {
  return ((DateFields{1} << static_cast<int>(each)) | ...);
}
constexpr DateFields date_fields_from(DateField first, DateField last) {
  return 2 * date_fields(last) - date_fields(first);
}

constexpr DateFields clock_fields = date_fields_from(DateField::nano_of_second, DateField::am_pm_of_day);
constexpr DateFields calendar_fields = date_fields_from(DateField::day_of_week, DateField::era) |
                                       date_fields_from(DateField::day_of_quarter, DateField::week_year);
constexpr DateFields all_date_fields = date_fields_from(DateField::nano_of_second, DateField::week_year);

constexpr std::int64_t max_year = 999'999'999;

/// The values of a field, as Java's `ValueRange`.
struct ValueRange {
  static constexpr ValueRange of(std::int64_t min, std::int64_t max) { return {min, min, max, max}; }

  bool contains(std::int64_t value) const { return value >= min && value <= max; }
  /// Returns `value`, or throws the error that names `field`.
  std::int64_t check(std::int64_t value, DateField field) const;
  /// "1 - 28/31".
  std::string text() const;
  bool operator==(const ValueRange&) const = default;

  std::int64_t min = 0;
  std::int64_t largest_min = 0;
  std::int64_t smallest_max = 0;
  std::int64_t max = 0;
};

/// As Java names it: "DayOfMonth".
std::string_view field_name(DateField field);
const ValueRange& field_range(DateField field);
/// The values that `field` has in the month, quarter or year of `date`.
ValueRange field_range(DateField field, const CivilTime& date, WeekRules weeks = {});
inline std::int64_t checked_field(DateField field, std::int64_t value) {
  return field_range(field).check(value, field);
}
/// `time` is read from a clock that is `offset` seconds ahead of UTC.
std::int64_t field_value(DateField field, const CivilTime& time, int offset = 0, WeekRules weeks = {});

/// These throw Java's error unless there is such a day.
CivilTime checked_date(std::int64_t year, std::int64_t month, std::int64_t day);
CivilTime checked_year_day(std::int64_t year, std::int64_t day);

/// Values of some fields, which need not make a date, nor agree.
class LooseFields {
 public:
  template <class... Each>
  bool has(Each... fields) const {
    return (present & date_fields(fields...)) == date_fields(fields...);
  }
  std::int64_t operator[](DateField field) const { return values_[static_cast<std::size_t>(field)]; }
  std::int64_t get(DateField field, std::int64_t otherwise) const { return has(field) ? (*this)[field] : otherwise; }

  void set(DateField field, std::int64_t value) {
    present |= date_fields(field);
    values_[static_cast<std::size_t>(field)] = value;
  }
  /// False if the field has another value.
  bool add(DateField field, std::int64_t value) {
    if (has(field)) return (*this)[field] == value;
    set(field, value);
    return true;
  }
  /// Removes a field that is present.
  std::int64_t take(DateField field) {
    present &= ~date_fields(field);
    return (*this)[field];
  }

  DateFields present = 0;

 private:
  std::array<std::int64_t, date_field_count> values_{};
};

}  // namespace troupe
