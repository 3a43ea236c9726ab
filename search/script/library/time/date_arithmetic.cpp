// Adding to dates, rounding them, and the time between them. A duration is an `Instant` counted from zero.

#include "search/script/library/time/moments.hpp"

namespace troupe::painless {
namespace {

__extension__ using Nanos = __int128;
constexpr std::int64_t second_nanos = 1'000'000'000;
constexpr std::int64_t day_nanos = 86'400 * second_nanos;

/// A unit's value is its nanoseconds, or below zero, its months.
constexpr Enumerator unit_millis{"Millis", 1'000'000};
constexpr Enumerator unit_seconds{"Seconds", second_nanos};
constexpr Enumerator unit_minutes{"Minutes", 60 * second_nanos};
constexpr Enumerator unit_hours{"Hours", 3600 * second_nanos};
constexpr Enumerator unit_days{"Days", day_nanos};
constexpr Enumerator unit_weeks{"Weeks", 7 * day_nanos};
constexpr Enumerator unit_months{"Months", -1};
constexpr Enumerator unit_years{"Years", -12};

Nanos nanos_of(Instant instant) { return Nanos{instant.seconds} * second_nanos + instant.nanos; }

Instant instant_of(Nanos nanos) {
  const auto rest = static_cast<std::int32_t>((nanos % second_nanos + second_nanos) % second_nanos);
  return {static_cast<std::int64_t>((nanos - rest) / second_nanos), rest};
}

std::int64_t unit_at(const Call& c, std::size_t index) { return c.object<Enumerator>(index, Type::enumerator).value; }

/// Days and longer units move the wall clock; shorter ones move the instant.
Value shifted(const Call& c, Nanos amount, std::int64_t unit) {
  const Moment& moment = moment_at(c, 0);
  const Nanos total = amount * (unit < 0 ? 31 * day_nanos * Nanos{-unit} : unit) / day_nanos;
  if (total > INT32_MAX || total < INT32_MIN) fail("date_time_exception", "The amount to add to a date is too large");
  if (unit < 0) return make_moment(c, moment, moment.civil().plus_months(static_cast<std::int64_t>(amount * -unit)));
  if (unit >= day_nanos) return make_moment(c, moment, moment.civil().plus_days(static_cast<std::int64_t>(total)));
  return make_moment(c, {instant_of(nanos_of(moment.instant) + amount * unit), moment.zone, moment.shape});
}

/// Takes an amount and its unit, or a duration.
Value shifted_by(const Call& c, int sign) {
  if (c.size() == 3) return shifted(c, Nanos{c.wide(1)} * sign, unit_at(c, 2));
  return shifted(c, nanos_of(c.object<Instant>(1, Type::duration)) * sign, 1);
}

Value whole_units(const Moment& from, const Moment& to, std::int64_t unit) {
  if (unit > 0 && unit < day_nanos)
    return Value::of_long(static_cast<std::int64_t>((nanos_of(to.instant) - nanos_of(from.instant)) / unit));
  const CivilTime start = from.civil();
  CivilTime end = Moment{to.instant, from.zone}.civil();
  if (unit > 0)
    return Value::of_long(static_cast<std::int64_t>((nanos_of(end.to_local()) - nanos_of(start.to_local())) / unit));
  std::int64_t months = (end.year - start.year) * 12 + end.month - start.month;
  const auto within_month = [](const CivilTime& time) {
    return std::tuple(time.day, time.hour, time.minute, time.second, time.nanos);
  };
  if (months > 0 && within_month(end) < within_month(start)) --months;
  if (months < 0 && within_month(end) > within_month(start)) ++months;
  return Value::of_long(months / -unit);
}

Value truncated(const Call& c) {
  const std::int64_t unit = unit_at(c, 1);
  if (unit < 0 || unit > day_nanos)
    fail("unsupported_temporal_type_exception", "Unit is too large to be used for truncation");
  const Nanos local = nanos_of(moment_at(c, 0).civil().to_local());
  return make_moment(c, moment_at(c, 0), CivilTime::from_local(instant_of(local - (local % unit + unit) % unit)));
}

template <int CivilTime::*part, int least, int most>
Value with_part(const Call& c) {
  CivilTime time = moment_at(c, 0).civil();
  time.*part = c.integer(1);
  if (time.*part < least || time.*part > most || time.day > days_in_month(time.year, time.month)) {
    fail("date_time_exception", fmt::format("Invalid value for a part of a date: {}", time.*part));
  }
  return make_moment(c, moment_at(c, 0), time);
}

template <const Enumerator& unit, int sign>
constexpr Builtin shift(std::string_view signature) {
  return {signature, date_receiver, [](const Call& c) { return shifted(c, Nanos{c.wide(1)} * sign, unit.value); }};
}

template <const Enumerator& unit>
constexpr Builtin chrono_unit(std::string_view signature) {
  return {signature, no_receiver, [](const Call&) { return Value::of_object(Type::enumerator, &unit); }};
}

template <const Enumerator& unit>
constexpr Builtin duration_of(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) {
            return c.heap().make<Instant>(Type::duration, instant_of(Nanos{c.wide(0)} * unit.value));
          }};
}

template <const Enumerator& unit>
constexpr Builtin duration_in(std::string_view signature) {
  return {signature, types(Type::duration), [](const Call& c) {
            return Value::of_long(static_cast<std::int64_t>(nanos_of(c[0].as<Instant>()) / unit.value));
          }};
}

constexpr Builtin date_arithmetic_table[] = {
    chrono_unit<unit_millis>("ChronoUnit.MILLIS"),
    chrono_unit<unit_seconds>("ChronoUnit.SECONDS"),
    chrono_unit<unit_minutes>("ChronoUnit.MINUTES"),
    chrono_unit<unit_hours>("ChronoUnit.HOURS"),
    chrono_unit<unit_days>("ChronoUnit.DAYS"),
    chrono_unit<unit_weeks>("ChronoUnit.WEEKS"),
    chrono_unit<unit_months>("ChronoUnit.MONTHS"),
    chrono_unit<unit_years>("ChronoUnit.YEARS"),
    shift<unit_millis, 1>("plusMillis/1"),
    shift<unit_millis, -1>("minusMillis/1"),
    shift<unit_seconds, 1>("plusSeconds/1"),
    shift<unit_seconds, -1>("minusSeconds/1"),
    shift<unit_minutes, 1>("plusMinutes/1"),
    shift<unit_minutes, -1>("minusMinutes/1"),
    shift<unit_hours, 1>("plusHours/1"),
    shift<unit_hours, -1>("minusHours/1"),
    shift<unit_days, 1>("plusDays/1"),
    shift<unit_days, -1>("minusDays/1"),
    shift<unit_weeks, 1>("plusWeeks/1"),
    shift<unit_weeks, -1>("minusWeeks/1"),
    shift<unit_months, 1>("plusMonths/1"),
    shift<unit_months, -1>("minusMonths/1"),
    shift<unit_years, 1>("plusYears/1"),
    shift<unit_years, -1>("minusYears/1"),
    {"plus/1|plus/2", date_receiver, [](const Call& c) { return shifted_by(c, 1); }},
    {"minus/1|minus/2", date_receiver, [](const Call& c) { return shifted_by(c, -1); }},
    {"truncatedTo/1", date_receiver, truncated},
    {"withDayOfMonth/1", date_receiver, with_part<&CivilTime::day, 1, 31>},
    {"withHour/1", date_receiver, with_part<&CivilTime::hour, 0, 23>},
    {"withMinute/1", date_receiver, with_part<&CivilTime::minute, 0, 59>},
    {"withSecond/1", date_receiver, with_part<&CivilTime::second, 0, 59>},
    {"withNano/1", date_receiver, with_part<&CivilTime::nanos, 0, 999'999'999>},

    {"isBefore/1|before/1", date_receiver,
     [](const Call& c) { return Value::of_bool(moment_at(c, 0).instant < moment_at(c, 1).instant); }},
    {"isAfter/1|after/1", date_receiver,
     [](const Call& c) { return Value::of_bool(moment_at(c, 0).instant > moment_at(c, 1).instant); }},
    {"isEqual/1", date_receiver,
     [](const Call& c) { return Value::of_bool(moment_at(c, 0).instant == moment_at(c, 1).instant); }},
    {"until/2", date_receiver,
     [](const Call& c) { return whole_units(moment_at(c, 0), moment_at(c, 1), unit_at(c, 2)); }},
    {"between/2", types(Type::enumerator),
     [](const Call& c) { return whole_units(moment_at(c, 1), moment_at(c, 2), unit_at(c, 0)); }},
    {"Duration.between/2", no_receiver,
     [](const Call& c) {
       return c.heap().make<Instant>(Type::duration,
                                     instant_of(nanos_of(moment_at(c, 1).instant) - nanos_of(moment_at(c, 0).instant)));
     }},
    duration_of<unit_millis>("Duration.ofMillis/1"),
    duration_of<unit_seconds>("Duration.ofSeconds/1"),
    duration_of<unit_minutes>("Duration.ofMinutes/1"),
    duration_of<unit_hours>("Duration.ofHours/1"),
    duration_of<unit_days>("Duration.ofDays/1"),
    duration_in<unit_millis>("toMillis/0"),
    duration_in<unit_minutes>("toMinutes/0"),
    duration_in<unit_hours>("toHours/0"),
    duration_in<unit_days>("toDays/0"),
    {"getSeconds/0", types(Type::duration), [](const Call& c) { return Value::of_long(c[0].as<Instant>().seconds); }},
};

}  // namespace

std::span<const Builtin> date_arithmetic_builtins() { return date_arithmetic_table; }

}  // namespace troupe::painless
