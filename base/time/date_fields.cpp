#include "base/time/date_fields.hpp"

namespace troupe {
namespace {

struct FieldFacts {
  std::string_view name;
  ValueRange range;
};

constexpr ValueRange year_range = ValueRange::of(-max_year, max_year);

constexpr ValueRange day_count_range(std::int64_t at_epoch) {
  return ValueRange::of(-365'243'219'162 + at_epoch, 365'241'780'471 + at_epoch);
}

constexpr std::int64_t epoch_julian_day = 2'440'588;
constexpr std::int64_t epoch_modified_julian_day = 40'587;
constexpr std::int64_t epoch_rata_die = 719'163;

constexpr std::array<FieldFacts, date_field_count> field_facts{{
    {"NanoOfSecond", ValueRange::of(0, nanos_per_second - 1)},
    {"NanoOfDay", ValueRange::of(0, nanos_per_day - 1)},
    {"MicroOfSecond", ValueRange::of(0, 999'999)},
    {"MicroOfDay", ValueRange::of(0, nanos_per_day / 1000 - 1)},
    {"MilliOfSecond", ValueRange::of(0, 999)},
    {"MilliOfDay", ValueRange::of(0, seconds_per_day * 1000 - 1)},
    {"SecondOfMinute", ValueRange::of(0, 59)},
    {"SecondOfDay", ValueRange::of(0, seconds_per_day - 1)},
    {"MinuteOfHour", ValueRange::of(0, 59)},
    {"MinuteOfDay", ValueRange::of(0, 1439)},
    {"HourOfAmPm", ValueRange::of(0, 11)},
    {"ClockHourOfAmPm", ValueRange::of(1, 12)},
    {"HourOfDay", ValueRange::of(0, 23)},
    {"ClockHourOfDay", ValueRange::of(1, 24)},
    {"AmPmOfDay", ValueRange::of(0, 1)},
    {"DayOfWeek", ValueRange::of(1, 7)},
    {"AlignedDayOfWeekInMonth", ValueRange::of(1, 7)},
    {"AlignedDayOfWeekInYear", ValueRange::of(1, 7)},
    {"DayOfMonth", {1, 1, 28, 31}},
    {"DayOfYear", {1, 1, 365, 366}},
    {"EpochDay", day_count_range(0)},
    {"AlignedWeekOfMonth", {1, 1, 4, 5}},
    {"AlignedWeekOfYear", ValueRange::of(1, 53)},
    {"MonthOfYear", ValueRange::of(1, 12)},
    {"ProlepticMonth", ValueRange::of(-12 * max_year, 12 * max_year + 11)},
    {"YearOfEra", {1, 1, max_year, max_year + 1}},
    {"Year", year_range},
    {"Era", ValueRange::of(0, 1)},
    {"InstantSeconds", ValueRange::of(-31'557'014'167'219'200, 31'556'889'864'403'199)},
    {"OffsetSeconds", ValueRange::of(-64800, 64800)},
    {"DayOfQuarter", {1, 1, 90, 92}},
    {"QuarterOfYear", ValueRange::of(1, 4)},
    {"WeekOfWeekBasedYear", {1, 1, 52, 53}},
    {"WeekBasedYear", year_range},
    {"JulianDay", day_count_range(epoch_julian_day)},
    {"ModifiedJulianDay", day_count_range(epoch_modified_julian_day)},
    {"RataDie", day_count_range(epoch_rata_die)},
    {"DayOfWeek", ValueRange::of(1, 7)},
    {"WeekOfMonth", {0, 1, 4, 6}},
    {"WeekOfYear", {0, 1, 52, 54}},
    {"WeekOfWeekBasedYear", {1, 1, 52, 53}},
    {"WeekBasedYear", year_range},
}};

CivilTime quarter_start(const CivilTime& date) { return {date.year, (date.month - 1) / 3 * 3 + 1}; }

ValueRange weeks_within(std::int64_t start, int days, WeekRules weeks) {
  return ValueRange::of(weeks.week_in(start, start), weeks.week_in(start, start + days - 1));
}

}  // namespace

std::int64_t ValueRange::check(std::int64_t value, DateField field) const {
  if (!contains(value))
    throw date_error("Invalid value for {} (valid values {}): {}", field_name(field), text(), value);
  return value;
}

std::string ValueRange::text() const {
  const auto end = [](std::int64_t low, std::int64_t high) {
    return low == high ? std::to_string(low) : fmt::format("{}/{}", low, high);
  };
  return end(min, largest_min) + " - " + end(smallest_max, max);
}

std::string_view field_name(DateField field) { return field_facts[static_cast<std::size_t>(field)].name; }
const ValueRange& field_range(DateField field) { return field_facts[static_cast<std::size_t>(field)].range; }

ValueRange field_range(DateField field, const CivilTime& date, WeekRules weeks) {
  using enum DateField;
  const int month_days = days_in_month(date.year, date.month);
  switch (field) {
    // clang-format off
    case day_of_month: return ValueRange::of(1, month_days);
    case day_of_year: return ValueRange::of(1, days_in_year(date.year));
    case aligned_week_of_month: return ValueRange::of(1, (month_days + 6) / 7);
    case year_of_era: return ValueRange::of(1, date.year > 0 ? max_year : max_year + 1);
    case day_of_quarter:
      return ValueRange::of(1, quarter_start(date).plus_months(3).epoch_day() - quarter_start(date).epoch_day());
    case iso_week: return field_range(week, date);
    case week: return ValueRange::of(1, weeks.weeks_in_year(weeks.year_of(date)));
    case week_of_month: return weeks_within(days_from_civil(date.year, date.month, 1), month_days, weeks);
    case week_of_year: return weeks_within(days_from_civil(date.year, 1, 1), days_in_year(date.year), weeks);
    default: return field_range(field);
      // clang-format on
  }
}

std::int64_t field_value(DateField field, const CivilTime& time, int offset, WeekRules weeks) {
  using enum DateField;
  switch (field) {
    // clang-format off
    case nano_of_second: return time.nanos;
    case nano_of_day: return time.nano_of_day();
    case micro_of_second: return time.nanos / 1000;
    case micro_of_day: return time.nano_of_day() / 1000;
    case milli_of_second: return time.nanos / 1'000'000;
    case milli_of_day: return time.nano_of_day() / 1'000'000;
    case second_of_minute: return time.second;
    case second_of_day: return time.nano_of_day() / nanos_per_second;
    case minute_of_hour: return time.minute;
    case minute_of_day: return time.hour * 60 + time.minute;
    case hour_of_am_pm: return time.hour % 12;
    case clock_hour_of_am_pm: return (time.hour + 11) % 12 + 1;
    case hour_of_day: return time.hour;
    case clock_hour_of_day: return (time.hour + 23) % 24 + 1;
    case am_pm_of_day: return time.hour / 12;
    case day_of_week: return time.day_of_week();
    case aligned_day_of_week_in_month: return (time.day - 1) % 7 + 1;
    case aligned_day_of_week_in_year: return (time.day_of_year() - 1) % 7 + 1;
    case day_of_month: return time.day;
    case day_of_year: return time.day_of_year();
    case epoch_day: return time.epoch_day();
    case aligned_week_of_month: return (time.day + 6) / 7;
    case aligned_week_of_year: return (time.day_of_year() + 6) / 7;
    case month_of_year: return time.month;
    case proleptic_month: return time.year * 12 + time.month - 1;
    case year_of_era: return time.year > 0 ? time.year : 1 - time.year;
    case year: return time.year;
    case era: return time.year > 0 ? 1 : 0;
    case instant_seconds: return time.to_local().seconds - offset;
    case offset_seconds: return offset;
    case day_of_quarter: return time.epoch_day() - quarter_start(time).epoch_day() + 1;
    case quarter_of_year: return (time.month + 2) / 3;
    case iso_week: return WeekRules().week_of(time);
    case iso_week_year: return WeekRules().year_of(time);
    case julian_day: return time.epoch_day() + epoch_julian_day;
    case modified_julian_day: return time.epoch_day() + epoch_modified_julian_day;
    case rata_die: return time.epoch_day() + epoch_rata_die;
    case day_in_week: return weeks.day_in_week(time.day_of_week());
    case week_of_month: return weeks.week_in(days_from_civil(time.year, time.month, 1), time.epoch_day());
    case week_of_year: return weeks.week_in(days_from_civil(time.year, 1, 1), time.epoch_day());
    case week: return weeks.week_of(time);
    default: return weeks.year_of(time);
      // clang-format on
  }
}

CivilTime checked_date(std::int64_t year, std::int64_t month, std::int64_t day) {
  static constexpr std::array<std::string_view, 12> months{"JANUARY",   "FEBRUARY", "MARCH",    "APRIL",
                                                           "MAY",       "JUNE",     "JULY",     "AUGUST",
                                                           "SEPTEMBER", "OCTOBER",  "NOVEMBER", "DECEMBER"};
  const CivilTime date{checked_field(DateField::year, year),
                       static_cast<int>(checked_field(DateField::month_of_year, month)),
                       static_cast<int>(checked_field(DateField::day_of_month, day))};
  if (date.day <= days_in_month(year, date.month)) return date;
  if (day == 29) throw date_error("Invalid date 'February 29' as '{}' is not a leap year", year);
  throw date_error("Invalid date '{} {}'", months[date.month - 1], day);
}

CivilTime checked_year_day(std::int64_t year, std::int64_t day) {
  const CivilTime first = checked_date(year, 1, 1);
  if (checked_field(DateField::day_of_year, day) > days_in_year(year)) {
    throw date_error("Invalid date 'DayOfYear 366' as '{}' is not a leap year", year);
  }
  return first.plus_days(day - 1);
}

}  // namespace troupe
