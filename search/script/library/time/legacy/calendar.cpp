#include "search/script/library/time/legacy/calendar.hpp"

#include <utility>

#include "search/script/library/time/legacy/legacy_days.hpp"

namespace troupe::painless {
namespace {

/// Java would let the number overflow.
void check_calendar_range(bool within) {
  if (!within) fail(unsupported_operation_exception, "A [Calendar] reaches [292] million years in either direction");
}

void check_calendar_date(bool exists) {
  if (!exists) throw illegal_argument("The fields of the calendar make no date");
}

void check_calendar_keeps(Calendar::Field field) {
  if (field < UCAL_ZONE_OFFSET) return;
  fail(unsupported_operation_exception,
       "[Calendar.ZONE_OFFSET] and [Calendar.DST_OFFSET] cannot be set; use [setTimeZone]");
}

}  // namespace

Calendar::Calendar(std::int64_t millis, const LegacyZone& zone, WeekRules weeks) : zone_(zone), weeks_(weeks) {
  set_millis(millis);
}

Calendar::Field Calendar::field_numbered(std::int32_t number) {
  if (number < 0 || number > UCAL_DST_OFFSET) {
    fail(array_index_out_of_bounds_exception, fmt::format("Index {} out of bounds for length 17", number));
  }
  return static_cast<Field>(number);
}

std::int64_t Calendar::checked_millis(Wide millis) {
  check_calendar_range(millis >= INT64_MIN && millis <= INT64_MAX);
  return static_cast<std::int64_t>(millis);
}

void Calendar::show_moment() {
  const std::int64_t second = floor_mod(floor_div(millis_, 1000) + offset(), seconds_per_day);
  fields_.show(day(), second * 1000 + floor_mod(millis_, 1000), weeks_);
}

void Calendar::set_millis(std::int64_t millis) {
  millis_ = millis;
  show_moment();
  fields_.mark_derived();
  state_ = State::complete;
}

std::int64_t Calendar::resolve() {
  if (state_ != State::edited) return millis_;
  const std::int64_t local =
      checked_millis(Wide{fields_.day(weeks_)} * CalendarFields::millis_per_day + fields_.milli_of_day());
  millis_ = zone_.rules_at(local).to_later_instant(CivilTime::from_local(Instant::from_millis(local))).to_millis();
  const CalendarFields wanted = fields_;
  show_moment();
  if (!lenient && !wanted.agree_with(fields_)) {
    fields_ = wanted;
    check_calendar_date(false);
  }
  state_ = State::resolved;
  return millis_;
}

Calendar Calendar::settled() const {
  Calendar copy = *this;
  copy.lenient = true;
  if (state_ != State::complete) copy.complete();
  return copy;
}

std::int32_t Calendar::get(Field field) {
  if (state_ != State::complete) complete();
  if (field < UCAL_ZONE_OFFSET) return fields_[field];
  const int standard = zone_.rules_at(millis_).standard_offset_at(floor_div(millis_, 1000));
  return (field == UCAL_ZONE_OFFSET ? standard : offset() - standard) * 1000;
}

std::int32_t Calendar::week_year() {
  complete();
  return static_cast<std::int32_t>(legacy_week_year(day(), weeks_));
}

std::int32_t Calendar::weeks_in(std::int64_t year) const {
  return weeks_.week_in(legacy_month_start(year, 0), weeks_.first_week_start(legacy_month_start(year + 1, 0)) - 1);
}

std::int32_t Calendar::weeks_in_week_year() const { return weeks_in(settled().week_year()); }

std::int32_t Calendar::actual_maximum(Field field) const {
  const Calendar now = settled();
  const std::int64_t year = now.fields_.signed_year();
  const std::int64_t last = legacy_month_start(year, now.fields_[UCAL_MONTH] + 1) - 1;
  switch (field) {  // clang-format off
    case UCAL_WEEK_OF_YEAR: return weeks_in(year);
    case UCAL_WEEK_OF_MONTH: return weeks_.week_in(legacy_month_start(year, now.fields_[UCAL_MONTH]), last);
    case UCAL_DATE: return legacy_date_of(last).day;
    case UCAL_DAY_OF_YEAR: return static_cast<std::int32_t>(legacy_month_start(year + 1, 0) - legacy_month_start(year, 0));
    // Java counts the days of the month that have this day's name.
    case UCAL_DAY_OF_WEEK_IN_MONTH: return now.fields_[field] + static_cast<std::int32_t>(last - now.day()) / 7;
    default: return CalendarFields::range(field).second;
  }  // clang-format on
}

void Calendar::set(Field field, std::int64_t value) {
  check_calendar_keeps(field);
  check_calendar_range(std::in_range<std::int32_t>(value));
  if (state_ == State::resolved) fields_.mark_derived();
  fields_.set(field, static_cast<std::int32_t>(value));
  state_ = State::edited;
}

void Calendar::set_year(std::int64_t signed_year) {
  set(UCAL_ERA, signed_year < 1 ? CalendarFields::before_christ : CalendarFields::anno_domini);
  set(UCAL_YEAR, signed_year < 1 ? 1 - signed_year : signed_year);
}

void Calendar::set_day(std::int64_t day) {
  const CivilTime date = legacy_date_of(day);
  set_year(date.year);
  set(UCAL_MONTH, date.month - 1);
  set(UCAL_DATE, date.day);
}

void Calendar::clear(Field field) {
  check_calendar_keeps(field);
  fields_.clear(field);
  state_ = State::edited;
}

void Calendar::clear() {
  fields_ = {};
  state_ = State::edited;
}

void Calendar::set_week_date(std::int64_t year, std::int64_t week, std::int32_t day_of_week) {
  if (day_of_week < UCAL_SUNDAY || day_of_week > UCAL_SATURDAY)
    throw illegal_argument("invalid dayOfWeek: {}", day_of_week);
  if (settled().get(UCAL_ERA) == CalendarFields::before_christ) year = 1 - year;
  check_calendar_date(lenient || (week >= 1 && week <= weeks_in(year)));
  set_day(next_or_same(weeks_.first_week_start(legacy_month_start(year, 0)) + (week - 1) * 7, day_of_week));
  fields_.correct(UCAL_WEEK_OF_YEAR, static_cast<std::int32_t>(week));
  complete();
}

void Calendar::set_zone(const LegacyZone& zone) {
  zone_ = zone;
  if (state_ != State::edited) state_ = State::rezoned;
}

void Calendar::set_weeks(WeekRules weeks) {
  if (std::exchange(weeks_, weeks) == weeks) return;
  for (const Field field : {UCAL_WEEK_OF_MONTH, UCAL_WEEK_OF_YEAR}) {
    if (!fields_.is_derived(field)) continue;
    Calendar without_weeks = *this;
    without_weeks.clear(UCAL_WEEK_OF_MONTH);
    without_weeks.clear(UCAL_WEEK_OF_YEAR);
    fields_.correct(field, without_weeks.settled().get(field));
  }
}

bool Calendar::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const Calendar*>(&other);
  return that != nullptr && millis() == that->millis() && lenient == that->lenient && weeks_ == that->weeks_ &&
         zone_.equals(that->zone_, meter);
}

int Calendar::compare_to(const Object& other) const {
  if (&other.java_class() != &object_class) fail_cast(object_value(other), java_name);
  return sign_of(Wide{millis()} - static_cast<const Calendar&>(other).millis());
}

}  // namespace troupe::painless
