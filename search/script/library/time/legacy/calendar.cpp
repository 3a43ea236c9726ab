#include "search/script/library/time/legacy/calendar.hpp"

#include <algorithm>

namespace troupe::painless {
namespace {

/// ICU counts in doubles, and in integers that it does not check.
constexpr std::int64_t most_calendar_years = 200'000;
constexpr std::int64_t most_calendar_millis = most_calendar_years * 366 * seconds_per_day * 1000;

void check_calendar_range(bool within) {
  if (!within) {
    fail("unsupported_operation_exception",
         fmt::format("A [Calendar] reaches [{}] years in either direction", most_calendar_years));
  }
}

void check_calendar_amount(Calendar::Field field, std::int64_t amount) {
  if (field < UCAL_AM_PM)
    check_calendar_range(std::abs(amount) <= most_calendar_years * (field == UCAL_YEAR ? 1 : 366));
}

void check_calendar_status(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw illegal_argument("The fields of the calendar make no date");
}

}  // namespace

Calendar::Field Calendar::field_numbered(std::int32_t number) {
  if (number < 0 || number > UCAL_DST_OFFSET) {
    fail("array_index_out_of_bounds_exception", fmt::format("Index {} out of bounds for length 17", number));
  }
  return static_cast<Field>(number);
}

// Not inlined, so that the thread is looked up anew: a fiber may have moved.
[[gnu::noinline]] icu::Calendar& Calendar::wall_clock() const {
  UErrorCode status = U_ZERO_ERROR;
  thread_local icu::GregorianCalendar clock(*icu::TimeZone::getGMT(), icu::Locale::getRoot(), status);
  check_calendar_range(millis_ >= -most_calendar_millis && millis_ <= most_calendar_millis);
  clock.setLenient(static_cast<UBool>(lenient));
  clock.setFirstDayOfWeek(static_cast<UCalendarDaysOfWeek>(weeks.first_day % 7 + 1));
  clock.setMinimalDaysInFirstWeek(static_cast<std::uint8_t>(weeks.minimal_days));
  clock.setTime(static_cast<UDate>(millis_ + offset() * 1000L), status);
  if (cleared_) clock.clear();
  for (const Change& change : std::span(changes_).first(change_count_)) {
    if (change.value) {
      clock.set(change.field, *change.value);
    } else {
      clock.clear(change.field);
      // ICU keeps the year in two more fields.
      if (change.field == UCAL_YEAR) {
        clock.clear(UCAL_EXTENDED_YEAR);
        clock.clear(UCAL_YEAR_WOY);
      }
    }
  }
  check_calendar_status(status);
  return clock;
}

std::int64_t Calendar::millis_shown_by(const icu::Calendar& clock, std::optional<int> preferred_offset) const {
  UErrorCode status = U_ZERO_ERROR;
  const UDate local = clock.getTime(status);
  check_calendar_status(status);
  check_calendar_range(std::abs(local) <= static_cast<UDate>(most_calendar_millis));
  const CivilTime time = CivilTime::from_local(Instant::from_millis(static_cast<std::int64_t>(local)));
  const TimeZone rules = zone.rules_at(static_cast<std::int64_t>(local));
  const Instant instant = preferred_offset ? rules.to_instant(time, preferred_offset) : rules.to_later_instant(time);
  if (!lenient && !preferred_offset && rules.to_civil(instant) != time) check_calendar_status(U_ILLEGAL_ARGUMENT_ERROR);
  return instant.to_millis();
}

std::int64_t Calendar::millis() const {
  return cleared_ || change_count_ > 0 ? millis_shown_by(wall_clock(), std::nullopt) : millis_;
}

void Calendar::set_millis(std::int64_t millis) {
  millis_ = millis;
  cleared_ = false;
  change_count_ = 0;
}

std::int32_t Calendar::get(Field field) {
  set_millis(millis());
  if (field == UCAL_ZONE_OFFSET || field == UCAL_DST_OFFSET) {
    const int standard = zone.rules_at(millis_).standard_offset_at(floor_div(millis_, 1000));
    return (field == UCAL_ZONE_OFFSET ? standard : offset() - standard) * 1000;
  }
  UErrorCode status = U_ZERO_ERROR;
  return wall_clock().get(field, status);
}

std::int32_t Calendar::week_year() { return get(UCAL_YEAR_WOY); }

std::int32_t Calendar::actual_maximum(Field field) const {
  UErrorCode status = U_ZERO_ERROR;
  const icu::Calendar& clock = Calendar(millis(), zone, weeks).wall_clock();
  if (field != UCAL_DAY_OF_WEEK_IN_MONTH) return clock.getActualMaximum(field, status);
  // Java counts the days of the month that have this day's name.
  return clock.get(field, status) + (clock.getActualMaximum(UCAL_DATE, status) - clock.get(UCAL_DATE, status)) / 7;
}

void Calendar::add(Field field, std::int32_t amount) {
  if (field >= UCAL_ZONE_OFFSET) throw illegal_argument("The offsets of a calendar cannot be added to");
  set_millis(millis());
  check_calendar_amount(field, amount);
  icu::Calendar& clock = wall_clock();
  UErrorCode status = U_ZERO_ERROR;
  const UDate before = clock.getTime(status);
  clock.add(field, amount, status);
  // Hours and less are lengths of time.
  millis_ = field >= UCAL_HOUR ? millis_ + static_cast<std::int64_t>(clock.getTime(status) - before)
                               : millis_shown_by(clock, offset());
}

void Calendar::roll(Field field, std::int32_t amount) {
  if (field >= UCAL_ZONE_OFFSET) throw illegal_argument("The offsets of a calendar cannot be rolled");
  set_millis(millis());
  check_calendar_amount(field, amount);
  if (amount == 0) return;
  if (field == UCAL_YEAR) {
    // Java lets February 29 run over into March, and the years before the first come round to its last.
    const std::int32_t year = get(field) + amount;
    check_calendar_range(year > 0);
    return set(field, year);
  }
  icu::Calendar& clock = wall_clock();
  UErrorCode status = U_ZERO_ERROR;
  clock.roll(field, amount, status);
  millis_ = millis_shown_by(clock, std::nullopt);
}

void Calendar::set(Field field, std::optional<std::int32_t> value) {
  if (field >= UCAL_ZONE_OFFSET) {
    fail("unsupported_operation_exception",
         "[Calendar.ZONE_OFFSET] and [Calendar.DST_OFFSET] cannot be set; use [setTimeZone]");
  }
  check_calendar_amount(field, value.value_or(0));
  Change* const first = changes_.data();
  change_count_ =
      std::remove_if(first, first + change_count_, [&](const Change& old) { return old.field == field; }) - first;
  changes_[change_count_++] = {field, value};
}

void Calendar::clear() {
  cleared_ = true;
  change_count_ = 0;
}

void Calendar::set_week_date(std::int32_t year, std::int32_t week, std::int32_t day_of_week) {
  if (day_of_week < UCAL_SUNDAY || day_of_week > UCAL_SATURDAY)
    throw illegal_argument("invalid dayOfWeek: {}", day_of_week);
  if (!lenient && (week < 1 || week > weeks.weeks_in_year(year))) check_calendar_status(U_ILLEGAL_ARGUMENT_ERROR);
  const std::int64_t day =
      weeks.year_start(year) + (week - std::int64_t{1}) * 7 + weeks.day_in_week((day_of_week + 5) % 7 + 1) - 1;
  const CivilTime date = CivilTime::from_epoch_day(day);
  check_calendar_range(date.year <= most_calendar_years);
  if (date.year <= 1582) fail("unsupported_operation_exception", "A week date must be after the year [1582]");
  CivilTime time = zone.rules_at(millis()).to_civil(Instant::from_millis(millis()));
  std::tie(time.year, time.month, time.day) = std::tie(date.year, date.month, date.day);
  set_millis(zone.rules_at(time.to_local().to_millis()).to_later_instant(time).to_millis());
}

bool Calendar::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const Calendar*>(&other);
  return that != nullptr && millis() == that->millis() && lenient == that->lenient && weeks == that->weeks &&
         zone.equals(that->zone, meter);
}

int Calendar::compare_to(const Object& other) const {
  if (&other.java_class() != &object_class) fail_cast(object_value(other), java_name);
  return sign_of(Wide{millis()} - static_cast<const Calendar&>(other).millis());
}

}  // namespace troupe::painless
