#include "search/script/library/time/legacy/calendar_fields.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "search/script/library/time/legacy/legacy_days.hpp"

namespace troupe::painless {

std::int64_t legacy_week_year(std::int64_t day, WeekRules weeks) {
  std::int64_t year = legacy_date_of(day).year + 1;
  while (day < weeks.first_week_start(legacy_month_start(year, 0))) --year;
  return year;
}

std::pair<int, int> CalendarFields::range(Field field) {
  // clang-format off
  static constexpr auto ranges = std::to_array<std::pair<int, int>>({
      {0, 1}, {1, 292'278'994}, {0, 11}, {1, 53}, {0, 6}, {1, 31}, {1, 366}, {1, 7}, {1, 6},
      {0, 1}, {0, 11}, {0, 23}, {0, 59}, {0, 59}, {0, 999}, {-46'800'000, 50'400'000}, {0, 7'200'000}});
  // clang-format on
  return ranges[field];
}

std::int64_t CalendarFields::signed_year() const {
  const std::int64_t era = value_or(UCAL_ERA, anno_domini);
  if (era != anno_domini && era != before_christ) throw illegal_argument("Invalid era");
  const std::int64_t year = value_or(UCAL_YEAR, 1970);
  return era == anno_domini ? year : 1 - year;
}

void CalendarFields::set(Field field, std::int32_t value) {
  values_[field] = value;
  ages_[field] = ++latest_age_;
}

void CalendarFields::clear(Field field) {
  values_[field] = 0;
  ages_[field] = unset;
}

void CalendarFields::show(std::int64_t day, std::int64_t milli_of_day, WeekRules weeks) {
  const auto put = [&](Field field, std::int64_t value) { values_[field] = static_cast<std::int32_t>(value); };
  const CivilTime date = legacy_date_of(day);
  const std::int64_t month_start = legacy_month_start(date.year, date.month - 1);
  if (date.year < 1 && !has(UCAL_ERA)) ages_[UCAL_ERA] = derived;
  put(UCAL_ERA, date.year < 1 ? before_christ : anno_domini);
  put(UCAL_YEAR, date.year < 1 ? 1 - date.year : date.year);
  put(UCAL_MONTH, date.month - 1);
  put(UCAL_WEEK_OF_YEAR, weeks.week_in(legacy_month_start(legacy_week_year(day, weeks), 0), day));
  put(UCAL_WEEK_OF_MONTH, weeks.week_in(month_start, day));
  put(UCAL_DATE, date.day);
  put(UCAL_DAY_OF_YEAR, day - legacy_month_start(date.year, 0) + 1);
  put(UCAL_DAY_OF_WEEK, legacy_day_of_week(day));
  put(UCAL_DAY_OF_WEEK_IN_MONTH, (day - month_start) / 7 + 1);
  const std::int64_t hour = milli_of_day / 3'600'000;
  put(UCAL_AM_PM, hour / 12);
  put(UCAL_HOUR, hour % 12);
  put(UCAL_HOUR_OF_DAY, hour);
  put(UCAL_MINUTE, milli_of_day / 60'000 % 60);
  put(UCAL_SECOND, milli_of_day / 1000 % 60);
  put(UCAL_MILLISECOND, milli_of_day % 1000);
}

std::uint32_t CalendarFields::joint_age(Field one, Field other) const {
  return has(one) && has(other) ? std::max(ages_[one], ages_[other]) : unset;
}

CalendarFields::Field CalendarFields::leading_field() const {
  // In the order in which they win a tie. Weeks that tie by their day of the week are first told by their own age.
  constexpr std::array candidates{UCAL_DATE, UCAL_WEEK_OF_MONTH, UCAL_DAY_OF_WEEK_IN_MONTH, UCAL_DAY_OF_YEAR,
                                  UCAL_WEEK_OF_YEAR};
  const auto latest = [&](const auto& rank) { return *std::ranges::max_element(candidates, {}, rank); };
  const auto age_as_whole_date = [&](Field field) {
    return field == UCAL_DATE || field == UCAL_DAY_OF_YEAR ? ages_[field] : joint_age(field, UCAL_DAY_OF_WEEK);
  };
  const Field whole = latest([&](Field field) { return std::pair(age_as_whole_date(field), ages_[field]); });
  if (age_as_whole_date(whole) != unset) return whole;
  // What is left is weeks without a day, or a day without a week.
  return has(UCAL_DAY_OF_WEEK) ? UCAL_DAY_OF_WEEK_IN_MONTH : whole;
}

std::int64_t CalendarFields::day_by(Field leading, WeekRules weeks,
                                    std::int64_t (*month_start)(std::int64_t, std::int64_t)) const {
  const std::int64_t month = leading == UCAL_DAY_OF_YEAR || leading == UCAL_WEEK_OF_YEAR ? 0 : values_[UCAL_MONTH];
  const std::int64_t start = month_start(signed_year(), month);
  const std::int64_t count = value_or(leading, 1);
  if (leading == UCAL_DATE || leading == UCAL_DAY_OF_YEAR) return start + count - 1;
  const std::int64_t day_of_week = value_or(UCAL_DAY_OF_WEEK, weeks.first_day % 7 + 1);
  if (leading != UCAL_DAY_OF_WEEK_IN_MONTH)
    return next_or_same(weeks.first_week_start(start) + 7 * (count - 1), day_of_week);
  return next_or_same(count < 0 ? month_start(signed_year(), month + 1) + 7 * count : start + 7 * (count - 1),
                      day_of_week);
}

std::int64_t CalendarFields::day(WeekRules weeks) const {
  const Field leading = leading_field();
  const bool by_year = leading == UCAL_DAY_OF_YEAR || leading == UCAL_WEEK_OF_YEAR;
  const std::int64_t carried = floor_div(milli_of_day(), millis_per_day);
  const std::int64_t gregorian = day_by(leading, weeks, gregorian_month_start);
  if (signed_year() > year_of_reform && gregorian + carried >= first_gregorian_day) return gregorian;
  const std::int64_t julian = day_by(leading, weeks, julian_month_start);
  return by_year || std::min(julian, gregorian) + carried < first_gregorian_day ? julian : gregorian;
}

std::int64_t CalendarFields::milli_of_day() const {
  const bool whole_day = has(UCAL_HOUR_OF_DAY) && ages_[UCAL_HOUR_OF_DAY] >= joint_age(UCAL_HOUR, UCAL_AM_PM);
  const std::int64_t hour = whole_day ? values_[UCAL_HOUR_OF_DAY] : values_[UCAL_HOUR] + 12 * value_or(UCAL_AM_PM, 0);
  return ((hour * 60 + values_[UCAL_MINUTE]) * 60 + values_[UCAL_SECOND]) * 1000 + values_[UCAL_MILLISECOND];
}

bool CalendarFields::agree_with(const CalendarFields& other) const {
  for (std::size_t field = 0; field < values_.size(); ++field) {
    if (ages_[field] > derived && values_[field] != other.values_[field]) return false;
  }
  return true;
}

}  // namespace troupe::painless
