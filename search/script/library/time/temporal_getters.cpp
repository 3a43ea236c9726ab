// Reading and comparing dates and times. Those with a primitive result also run on blocks of documents.

#include "search/script/library/functions.hpp"
#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

constexpr const char* with_month = "LocalDate LocalDateTime ZonedDateTime OffsetDateTime YearMonth MonthDay";

CivilTime this_civil(const Call& c) { return this_temporal(c).civil(); }

template <auto part>
constexpr Builtin int_part(std::string_view signature, const char* receivers) {
  return {signature, receivers, [](const Call& c) { return Value::of_int(std::invoke(part, this_civil(c))); },
          Type::int32};
}

/// On the time line, whatever the zones.
template <int sign>
constexpr Builtin ordered(std::string_view signature, const char* receivers) {
  return {signature, receivers,
          [](const Call& c) {
            const TemporalObject& self = this_temporal(c);
            return Value::of_bool(sign_of(compare_seconds(self.instant(), temporal_as(self.kind(), c[1]).instant())) ==
                                  sign);
          },
          Type::boolean};
}

template <TemporalKind kind>
Value time_line_order(const Call& c) {
  return make_function(c, comparator_type(), [](Arguments pair) {
    const Instant a = temporal_as(kind, pair[0]).instant();
    return Value::of_int(sign_of(compare_seconds(a, temporal_as(kind, pair[1]).instant())));
  });
}

Value epoch_milli(const Call& c) {
  const Instant instant = this_temporal(c).instant();
  return Value::of_long(exact_long(Wide{instant.seconds} * 1000 + instant.nanos / 1'000'000));
}

Value month_length(const Call& c) {
  const CivilTime time = this_civil(c);
  return Value::of_int(days_in_month(time.year, time.month));
}

Value fits_year(const CivilTime& month_day, std::int64_t year) {
  return Value::of_bool(month_day.day <= days_in_month(year, month_day.month));
}

constexpr Builtin temporal_getter_table[] = {
    int_part<&CivilTime::year>("getYear/0", of_months),
    int_part<&CivilTime::year>("getValue/0", "Year"),
    int_part<&CivilTime::month>("getMonthValue/0", with_month),
    int_part<&CivilTime::day>("getDayOfMonth/0", with_day_of_month),
    int_part<&CivilTime::day_of_year>("getDayOfYear/0", of_days),
    int_part<&CivilTime::hour>("getHour/0", of_hours),
    int_part<&CivilTime::minute>("getMinute/0", of_hours),
    int_part<&CivilTime::second>("getSecond/0", of_hours),
    int_part<&CivilTime::nanos>("getNano/0", "Instant LocalTime LocalDateTime ZonedDateTime OffsetDateTime OffsetTime"),
    {"getMonth/0", with_month, [](const Call& c) { return enum_value<month_class>(this_civil(c).month - 1); }},
    {"getDayOfWeek/0|getDayOfWeekEnum/0", of_days,
     [](const Call& c) { return enum_value<day_of_week_class>(this_civil(c).day_of_week() - 1); }},
    {"getZone/0", "ZonedDateTime", [](const Call& c) { return zone_value(c, this_temporal(c).zone()); }},
    {"getOffset/0", "ZonedDateTime OffsetDateTime OffsetTime",
     [](const Call& c) { return zone_value(c, TimeZone::fixed(this_temporal(c).offset())); }},

    {"toEpochMilli/0", "Instant", epoch_milli, Type::int64},
    {"getEpochSecond/0", "Instant", [](const Call& c) { return Value::of_long(this_temporal(c).instant().seconds); },
     Type::int64},
    {"toEpochSecond/0", "ZonedDateTime OffsetDateTime",
     [](const Call& c) { return Value::of_long(this_temporal(c).instant().seconds); }, Type::int64},
    {"toEpochSecond/1", "LocalDateTime",
     [](const Call& c) { return Value::of_long(this_temporal(c).local().seconds - offset_of(c[1]).offset_at(0)); },
     Type::int64},
    {"toEpochDay/0", "LocalDate", [](const Call& c) { return Value::of_long(this_civil(c).epoch_day()); }, Type::int64},
    {"toSecondOfDay/0", "LocalTime", [](const Call& c) { return Value::of_int(this_temporal(c).local().seconds); },
     Type::int32},
    {"toNanoOfDay/0", "LocalTime", [](const Call& c) { return Value::of_long(this_civil(c).nano_of_day()); },
     Type::int64},

    {"lengthOfMonth/0", "LocalDate YearMonth", month_length, Type::int32},
    {"lengthOfYear/0", "LocalDate YearMonth",
     [](const Call& c) { return Value::of_int(days_in_year(this_civil(c).year)); }, Type::int32},
    {"length/0", "Year", [](const Call& c) { return Value::of_int(days_in_year(this_civil(c).year)); }, Type::int32},
    {"isLeapYear/0", "LocalDate YearMonth",
     [](const Call& c) { return Value::of_bool(is_leap_year(this_civil(c).year)); }, Type::boolean},
    {"isLeap/0", "Year", [](const Call& c) { return Value::of_bool(is_leap_year(this_civil(c).year)); }, Type::boolean},
    {"Year.isLeap/1", no_receiver, [](const Call& c) { return Value::of_bool(is_leap_year(c.wide(0))); },
     Type::boolean},
    {"isValidDay/1", "YearMonth",
     [](const Call& c) { return Value::of_bool(c.integer(1) >= 1 && c.integer(1) <= month_length(c).bits); },
     Type::boolean},
    {"isValidYear/1", "MonthDay", [](const Call& c) { return fits_year(this_civil(c), c.integer(1)); }, Type::boolean},
    {"isValidMonthDay/1", "Year",
     [](const Call& c) {
       return c[1].is_null() ? Value::of_bool(false)
                             : fits_year(temporal_as(TemporalKind::month_day, c[1]).civil(), this_civil(c).year);
     },
     Type::boolean},

    ordered<-1>("isBefore/1", "Temporal MonthDay"),
    ordered<1>("isAfter/1", "Temporal MonthDay"),
    ordered<0>("isEqual/1", "LocalDate LocalDateTime ZonedDateTime OffsetDateTime OffsetTime"),
    {"ChronoLocalDate.timeLineOrder/0", no_receiver, time_line_order<TemporalKind::local_date>},
    {"ChronoLocalDateTime.timeLineOrder/0", no_receiver, time_line_order<TemporalKind::local_date_time>},
    {"ChronoZonedDateTime.timeLineOrder/0", no_receiver, time_line_order<TemporalKind::zoned>},
    {"OffsetDateTime.timeLineOrder/0", no_receiver, time_line_order<TemporalKind::offset_date_time>},
    {"until/2", "Temporal",
     [](const Call& c) {
       return Value::of_long(exact_long(units_between(this_temporal(c), c.object<TemporalObject>(1), unit_at(c, 2))));
     },
     Type::int64},

    // Joda's names, which the dates of documents had before OpenSearch 3, and which many scripts still use.
    {"getMillis/0|toEpochMilli/0", "ZonedDateTime", epoch_milli, Type::int64},
    int_part<&CivilTime::month>("getMonthOfYear/0", "ZonedDateTime"),
    int_part<&CivilTime::hour>("getHourOfDay/0", "ZonedDateTime"),
    int_part<&CivilTime::minute>("getMinuteOfHour/0", "ZonedDateTime"),
    int_part<&CivilTime::second>("getSecondOfMinute/0", "ZonedDateTime"),
};

}  // namespace

Package temporal_getter_package() {
  Package package{{temporal_getter_table}};
  for (std::size_t kind = 0; kind < temporal_kind_count; ++kind) {
    package.classes.push_back(&temporal_class(static_cast<TemporalKind>(kind)));
  }
  return package;
}

}  // namespace troupe::painless
