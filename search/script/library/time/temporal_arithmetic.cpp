#include "search/script/library/time/temporal_arithmetic.hpp"

#include <algorithm>

namespace troupe::painless {
namespace {

std::int64_t months_in(TimeUnit unit) {
  return static_cast<std::int64_t>(unit_nanos(unit) / unit_nanos(TimeUnit::months));
}

/// Whether the unit is a length of time for this class, and no step of the calendar.
bool is_exact(const TemporalObject& temporal, TimeUnit unit) {
  return unit < TimeUnit::days || temporal.kind() == TemporalKind::instant;
}

TemporalObject with_day(const TemporalObject& temporal, const CivilTime& date) {
  const CivilTime time = temporal.civil();
  return temporal.with_clock({date.year, date.month, date.day, time.hour, time.minute, time.second, time.nanos});
}

TemporalObject with_nano_of_day(const TemporalObject& temporal, std::int64_t nanos) {
  const Instant clock = Instant::from_nanos(nanos);
  const std::int64_t midnight = floor_div(temporal.local().seconds, seconds_per_day) * seconds_per_day;
  return temporal.with_clock(CivilTime::from_local({midnight + clock.seconds, clock.nanos}));
}

/// Keeps the week, or takes the year's last, and the day of the week.
TemporalObject with_week_year(const TemporalObject& temporal, WeekRules weeks, std::int64_t year) {
  const CivilTime time = temporal.civil();
  const int week = std::min(weeks.week_of(time), weeks.weeks_in_year(year));
  const std::int64_t day = weeks.year_start(year) + (week - 1) * 7 + weeks.day_in_week(time.day_of_week()) - 1;
  return with_day(temporal, CivilTime::from_epoch_day(day));
}

/// A field that counts from the start of the second or the day sets the smaller units to zero; the others keep them.
TemporalObject with_clock_field(const TemporalObject& temporal, DateField field, std::int64_t value) {
  const CivilTime time = temporal.civil();
  const auto unit = static_cast<std::int64_t>(unit_nanos(base_unit(field)));
  if (field == DateField::clock_hour_of_day) return with_clock_field(temporal, DateField::hour_of_day, value % 24);
  if (field == DateField::clock_hour_of_am_pm) return with_clock_field(temporal, DateField::hour_of_am_pm, value % 12);
  const std::int64_t nanos = time.nano_of_day() + (value - field_value(field, time)) * unit;
  return with_nano_of_day(temporal, unit < nanos_per_second ? nanos - nanos % unit : nanos);
}

/// As `LocalDate` counts: a month is whole once the day of the month is reached again.
Wide calendar_units(const CivilTime& start, CivilTime end, TimeUnit unit) {
  const int direction = sign_of(end.epoch_day() - start.epoch_day());
  if (direction != 0 && sign_of(end.nano_of_day() - start.nano_of_day()) == -direction) end = end.plus_days(-direction);
  if (unit <= TimeUnit::weeks) return (end.epoch_day() - start.epoch_day()) / (unit == TimeUnit::weeks ? 7 : 1);
  if (unit == TimeUnit::eras) return field_value(DateField::era, end) - field_value(DateField::era, start);
  const auto packed = [](const CivilTime& date) {
    return field_value(DateField::proleptic_month, date) * 32 + date.day;
  };
  return (packed(end) - packed(start)) / 32 / months_in(unit);
}

}  // namespace

bool supports(const TemporalObject& temporal, TimeUnit unit) {
  if (temporal.kind() == TemporalKind::instant) return unit <= TimeUnit::days;
  if (unit < TimeUnit::days) return temporal.has(DateField::nano_of_day);
  if (unit == TimeUnit::months) return temporal.has(DateField::proleptic_month);
  if (unit >= TimeUnit::years && unit <= TimeUnit::eras) return temporal.has(DateField::year);
  return unit != TimeUnit::forever && temporal.has(DateField::epoch_day);
}

TemporalObject plus(const TemporalObject& temporal, Wide amount, TimeUnit unit) {
  if (unit == TimeUnit::quarters)
    return plus(plus(temporal, amount / 4, TimeUnit::years), amount % 4 * 3, TimeUnit::months);
  if (!supports(temporal, unit)) fail_unit(unit);
  if (is_exact(temporal, unit)) {
    Wide nanos = amount * unit_nanos(unit);
    // A date fails for its year before the count of its seconds overflows.
    constexpr Wide far = nanos_of({INT64_MAX / 2});
    if (temporal.has(DateField::epoch_day)) nanos = std::clamp(nanos, -far, far);
    const bool wraps = !temporal.has(DateField::instant_seconds) && !temporal.has(DateField::epoch_day);
    return temporal.with_instant(instant_of(nanos_of(temporal.instant()) + (wraps ? nanos % nanos_per_day : nanos)));
  }
  const CivilTime time = temporal.civil();
  if (unit == TimeUnit::eras || unit == TimeUnit::week_based_years) {
    const DateField field = unit == TimeUnit::eras ? DateField::era : DateField::iso_week_year;
    return with_field(temporal, {field}, exact_long(field_value(field, time) + amount));
  }
  if (unit <= TimeUnit::weeks) {
    const std::int64_t day = exact_long(time.epoch_day() + amount * (unit == TimeUnit::weeks ? 7 : 1));
    return with_day(temporal, CivilTime::from_epoch_day(checked_field(DateField::epoch_day, day)));
  }
  const Wide months = amount * months_in(unit);
  if (unit > TimeUnit::years) exact_long(months / 12);
  // Any year that is out of range will do for the error, and must not overflow on its way there.
  constexpr Wide most = 36 * max_year;
  return temporal.with_clock(time.plus_months(static_cast<std::int64_t>(std::clamp(months, -most, most))));
}

TemporalObject with_field(const TemporalObject& temporal, RuledField ruled, std::int64_t value) {
  using enum DateField;
  const DateField field = ruled.field;
  checked_field(field, value);
  const Temporal view = temporal.view();
  const CivilTime& time = view.time;
  const std::int64_t present = view.get(field, ruled.weeks);
  if (field <= am_pm_of_day) return with_clock_field(temporal, field, value);
  switch (field) {
    case instant_seconds:
      return temporal.with_instant({value, time.nanos});
    case offset_seconds:
      if (temporal.kind() != TemporalKind::zoned) {
        return TemporalObject::at_clock(temporal.kind(), time, TimeZone::fixed(static_cast<int>(value)));
      }
      if (temporal.zone().offset_at(temporal.local().seconds - value) != value) return temporal;
      return temporal.with_instant({temporal.local().seconds - value, time.nanos});
    case day_of_month:
      return with_day(temporal, checked_date(time.year, time.month, value));
    case day_of_year:
      return with_day(temporal, checked_year_day(time.year, value));
    case year_of_era:
      return with_field(temporal, {year}, time.year > 0 ? value : 1 - value);
    case era:
      return value == present ? temporal : with_field(temporal, {year}, 1 - time.year);
    case iso_week_year:
    case week_year:
      return with_week_year(temporal, ruled.weeks, value);
    default:
      return plus(temporal, value - present, base_unit(field));
  }
}

TemporalObject truncated(const TemporalObject& temporal, TimeUnit unit) {
  if (unit > TimeUnit::days) throw unsupported_temporal("Unit is too large to be used for truncation");
  const std::int64_t nanos = temporal.civil().nano_of_day();
  return with_nano_of_day(temporal, nanos - nanos % static_cast<std::int64_t>(unit_nanos(unit)));
}

Wide units_between(const TemporalObject& start, const TemporalObject& end, TimeUnit unit) {
  const TemporalObject like = end.kind() == start.kind() ? end : TemporalObject::from(start.kind(), end.view());
  if (unit == TimeUnit::quarters) return units_between(start, like, TimeUnit::months) / 3;
  if (!supports(start, unit)) fail_unit(unit);
  if (unit == TimeUnit::week_based_years) return WeekRules().year_of(like.civil()) - WeekRules().year_of(start.civil());
  if (is_exact(start, unit)) return (nanos_of(like.instant()) - nanos_of(start.instant())) / unit_nanos(unit);
  return calendar_units(start.civil(), start.zone().to_civil(like.instant()), unit);
}

}  // namespace troupe::painless
