// The `plus`, `minus` and `with` of dates and times.

#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

template <TimeUnit unit, int sign>
constexpr Builtin shift(std::string_view signature, const char* receivers) {
  return {signature, receivers,
          [](const Call& c) { return temporal_value(c, plus(this_temporal(c), Wide{c.wide(1)} * sign, unit)); }};
}

template <int sign>
Value shifted_by_units(const Call& c) {
  return temporal_value(c, plus(this_temporal(c), Wide{c.wide(1)} * sign, unit_at(c, 2)));
}

template <int sign, std::size_t temporal, std::size_t amount>
Value shifted_by_amount(const Call& c) {
  return temporal_value(c, c.object<Amount>(amount).added_to(c.object<TemporalObject>(temporal), sign));
}

template <DateField field>
constexpr Builtin replace(std::string_view signature, const char* receivers) {
  return {signature, receivers,
          [](const Call& c) { return temporal_value(c, with_field(this_temporal(c), {field}, c.integer(1))); }};
}

Value month_day_in(const Call& c, std::int64_t month) {
  const CivilTime time = this_temporal(c).civil();
  return temporal_value(
      c, this_temporal(c).with_clock(time.plus_months(checked_field(DateField::month_of_year, month) - time.month)));
}

template <bool later>
Value at_overlap(const Call& c) {
  const TemporalObject& self = this_temporal(c);
  const CivilTime time = self.civil();
  return temporal_value(c,
                        self.with_instant(later ? self.zone().to_later_instant(time) : self.zone().to_instant(time)));
}

constexpr Builtin temporal_change_table[] = {
    {"plus/1", "Temporal", shifted_by_amount<1, 0, 1>},
    {"minus/1", "Temporal", shifted_by_amount<-1, 0, 1>},
    {"addTo/1", "TemporalAmount", shifted_by_amount<1, 1, 0>},
    {"subtractFrom/1", "TemporalAmount", shifted_by_amount<-1, 1, 0>},
    {"plus/2", "Temporal", shifted_by_units<1>},
    {"minus/2", "Temporal", shifted_by_units<-1>},
    shift<TimeUnit::nanos, 1>("plusNanos/1", of_seconds),
    shift<TimeUnit::nanos, -1>("minusNanos/1", of_seconds),
    shift<TimeUnit::millis, 1>("plusMillis/1", "Instant"),
    shift<TimeUnit::millis, -1>("minusMillis/1", "Instant"),
    shift<TimeUnit::seconds, 1>("plusSeconds/1", of_seconds),
    shift<TimeUnit::seconds, -1>("minusSeconds/1", of_seconds),
    shift<TimeUnit::minutes, 1>("plusMinutes/1", of_hours),
    shift<TimeUnit::minutes, -1>("minusMinutes/1", of_hours),
    shift<TimeUnit::hours, 1>("plusHours/1", of_hours),
    shift<TimeUnit::hours, -1>("minusHours/1", of_hours),
    shift<TimeUnit::days, 1>("plusDays/1", of_days),
    shift<TimeUnit::days, -1>("minusDays/1", of_days),
    shift<TimeUnit::weeks, 1>("plusWeeks/1", of_days),
    shift<TimeUnit::weeks, -1>("minusWeeks/1", of_days),
    shift<TimeUnit::months, 1>("plusMonths/1", of_months),
    shift<TimeUnit::months, -1>("minusMonths/1", of_months),
    shift<TimeUnit::years, 1>("plusYears/1", of_years),
    shift<TimeUnit::years, -1>("minusYears/1", of_years),

    {"with/1", "Temporal", [](const Call& c) { return adjusted(c, this_temporal(c), 1); }},
    {"with/2", "Temporal",
     [](const Call& c) { return temporal_value(c, with_field(this_temporal(c), field_at(c, 1), c.wide(2))); }},
    {"truncatedTo/1", of_seconds,
     [](const Call& c) { return temporal_value(c, truncated(this_temporal(c), unit_at(c, 1))); }},
    replace<DateField::year>("withYear/1", of_months),
    replace<DateField::month_of_year>("withMonth/1", of_months),
    replace<DateField::day_of_year>("withDayOfYear/1", of_days),
    replace<DateField::day_of_month>("withDayOfMonth/1", with_day_of_month),
    replace<DateField::hour_of_day>("withHour/1", of_hours),
    replace<DateField::minute_of_hour>("withMinute/1", of_hours),
    replace<DateField::second_of_minute>("withSecond/1", of_hours),
    replace<DateField::nano_of_second>("withNano/1", of_hours),
    {"withMonth/1", "MonthDay", [](const Call& c) { return month_day_in(c, c.integer(1)); }},
    {"with/1", "MonthDay", [](const Call& c) { return month_day_in(c, enum_ordinal(c[1], month_class) + 1); }},
    {"withEarlierOffsetAtOverlap/0", "ZonedDateTime", at_overlap<false>},
    {"withLaterOffsetAtOverlap/0", "ZonedDateTime", at_overlap<true>},
};

}  // namespace

Package temporal_change_package() { return {{temporal_change_table}}; }

}  // namespace troupe::painless
