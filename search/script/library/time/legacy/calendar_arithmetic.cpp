// `Calendar.add` and `Calendar.roll`. Most of them only set fields, and so bear on what a later `set` means.

#include <algorithm>

#include "search/script/library/time/legacy/calendar.hpp"
#include "search/script/library/time/legacy/legacy_days.hpp"

namespace troupe::painless {
namespace {

/// Comes round to `least` after `most`.
std::int64_t rolled(std::int64_t value, std::int64_t least, std::int64_t most) {
  return least + floor_mod(value - least, most - least + 1);
}

}  // namespace

void Calendar::keep_day_in_month() {
  const int last = legacy_date_of(legacy_month_start(fields_.signed_year(), fields_[UCAL_MONTH] + 1) - 1).day;
  if (fields_[UCAL_DATE] > last) set(UCAL_DATE, last);
}

void Calendar::add_on_wall_clock(std::int64_t millis) {
  const int old_offset = offset();
  const std::int64_t wanted_day = day() + floor_div(fields_.milli_of_day() + millis, CalendarFields::millis_per_day);
  const std::int64_t plain = checked_millis(Wide{millis_} + millis);
  // A change of the offset is made up for, unless that leads into another day.
  set_millis(checked_millis(Wide{plain} + (old_offset - zone_.offset_at(plain)) * 1000L));
  if (day() != wanted_day) set_millis(plain);
}

void Calendar::add(Field field, std::int32_t amount) {
  if (amount == 0) return;
  if (field >= UCAL_ZONE_OFFSET) throw illegal_argument("The offsets of a calendar cannot be added to");
  const std::int64_t sum = std::int64_t{get(field)} + amount;
  const auto elapse = [&](std::int64_t unit) { set_millis(checked_millis(Wide{millis_} + amount * unit)); };
  switch (field) {
    case UCAL_ERA:
      return set(field, std::clamp<std::int64_t>(sum, CalendarFields::before_christ, CalendarFields::anno_domini));
    case UCAL_YEAR:
    case UCAL_MONTH:
      if (const std::int64_t years = field == UCAL_YEAR ? amount : floor_div(sum, 12); years != 0)
        set_year(fields_.signed_year() + years);
      if (field == UCAL_MONTH) set(field, floor_mod(sum, 12));
      return keep_day_in_month();
      // clang-format off
    case UCAL_WEEK_OF_YEAR: case UCAL_WEEK_OF_MONTH: case UCAL_DAY_OF_WEEK_IN_MONTH:
      return add_on_wall_clock(amount * (7 * CalendarFields::millis_per_day));
    case UCAL_AM_PM: return add_on_wall_clock(amount * (CalendarFields::millis_per_day / 2));
    case UCAL_HOUR: case UCAL_HOUR_OF_DAY: return elapse(3'600'000);
    case UCAL_MINUTE: return elapse(60'000);
    case UCAL_SECOND: return elapse(1000);
    case UCAL_MILLISECOND: return elapse(1);
    default: return add_on_wall_clock(amount * CalendarFields::millis_per_day);
      // clang-format on
  }
}

void Calendar::roll_hour(Field field, std::int32_t amount) {
  const Calendar before = *this;
  const auto move_by = [&](std::int64_t hours) {
    Calendar moved = before;
    moved.set(field, rolled(before.fields_[field] + hours, 0, CalendarFields::range(field).second));
    set_millis(moved.millis());
  };
  move_by(amount);
  // An hour that the clock skips may lead back to the start.
  if (fields_[field] == before.fields_[field]) move_by(std::int64_t{amount} + (amount > 0 ? 1 : -1));
}

void Calendar::roll_week_of_year(std::int32_t amount) {
  const std::int64_t year = fields_.signed_year();
  const std::int64_t week_year = legacy_week_year(day(), weeks_);
  const std::int64_t start = legacy_month_start(year, 0);
  const std::int64_t in_first_week = next_or_same(weeks_.first_week_start(start), fields_[UCAL_DAY_OF_WEEK]);
  std::int64_t week = fields_[UCAL_WEEK_OF_YEAR];
  std::int64_t least = 1;
  std::int64_t most = weeks_in(year);
  if (week_year == year) {
    // Only the weeks count in which this day of the week lies within the year.
    if (in_first_week < start) ++least;
    if (in_first_week + 7 * (most - 1) >= legacy_month_start(year + 1, 0)) --most;
  } else if (week_year > year) {
    week = amount < 0 ? most + 1 : most;
  } else {
    week = amount > 0 ? 1 + most - week : 1;
  }
  week = rolled(week + amount, least, most);
  set(UCAL_DAY_OF_WEEK, fields_[UCAL_DAY_OF_WEEK]);
  set(UCAL_WEEK_OF_YEAR, week == 1 && amount > 0 && in_first_week < start ? 2 : week);
}

void Calendar::roll_in_month(Field field, std::int32_t amount) {
  const std::int64_t first = legacy_month_start(fields_.signed_year(), fields_[UCAL_MONTH]);
  const std::int64_t last = legacy_month_start(fields_.signed_year(), fields_[UCAL_MONTH] + 1) - 1;
  const std::int64_t week = fields_[UCAL_WEEK_OF_MONTH];
  const std::int64_t target =
      field == UCAL_DATE
          ? rolled(day() + amount, first, last)
          : std::clamp(day() + 7 * (rolled(week + amount, 1, weeks_.week_in(first, last)) - week), first, last);
  set(UCAL_DATE, legacy_date_of(target).day);
}

void Calendar::roll(Field field, std::int32_t amount) {
  if (amount == 0) return;
  if (field >= UCAL_ZONE_OFFSET) throw illegal_argument("The offsets of a calendar cannot be rolled");
  const std::int64_t sum = std::int64_t{get(field)} + amount;
  const std::int64_t value = rolled(sum, CalendarFields::range(field).first, actual_maximum(field));
  if (field == UCAL_HOUR || field == UCAL_HOUR_OF_DAY) return roll_hour(field, amount);
  if (field == UCAL_WEEK_OF_YEAR) return roll_week_of_year(amount);
  if (field == UCAL_DATE || field == UCAL_WEEK_OF_MONTH) return roll_in_month(field, amount);
  if (field == UCAL_DAY_OF_WEEK) {
    const std::int32_t week = fields_[UCAL_WEEK_OF_YEAR];
    if (week == 1 || week >= 52) {
      // The week may reach into another year.
      if (amount % 7 != 0) set_day(next_or_same(next_or_same(day() - 6, weeks_.first_day + 1), value));
      return;
    }
    set(UCAL_WEEK_OF_YEAR, week);
  }
  if (field == UCAL_DAY_OF_WEEK_IN_MONTH) set(UCAL_DAY_OF_WEEK, fields_[UCAL_DAY_OF_WEEK]);
  set(field, value);
  if (field == UCAL_MONTH) keep_day_in_month();
}

}  // namespace troupe::painless
