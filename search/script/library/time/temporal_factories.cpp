// The constants and static methods that make dates and times.

#include "search/script/library/time/formatter.hpp"
#include "search/script/library/time/temporal_arguments.hpp"

namespace troupe::painless {
namespace {

template <TemporalKind kind>
Value of_numbers(const Call& c) {
  constexpr bool has_date = kind != TemporalKind::local_time && kind != TemporalKind::offset_time;
  const CivilTime date = has_date ? checked_date(c.integer(0), c.integer(1), c.integer(2)) : CivilTime();
  const std::size_t end = kind >= TemporalKind::zoned ? c.size() - 1 : c.size();
  return clock_value(c, kind, with_time_parts(c, date, has_date ? 3 : 0, end), last_zone(c, kind));
}

template <TemporalKind kind, TemporalKind first>
Value of_one(const Call& c) {
  return clock_value(c, kind, civil_at(c, 0, first), last_zone(c, kind));
}

template <TemporalKind kind>
Value of_date_and_time(const Call& c) {
  return clock_value(c, kind,
                     joined(civil_at(c, 0, TemporalKind::local_date), civil_at(c, 1, TemporalKind::local_time)),
                     last_zone(c, kind));
}

template <TemporalKind kind>
Value of_instant(const Call& c) {
  return instant_value(c, kind, temporal_as(TemporalKind::instant, c[0]).instant(), zone_at(c, 1));
}

template <TemporalKind kind>
Value from_accessor(const Call& c) {
  return temporal_value(c, TemporalObject::from(kind, accessor_of(c[0])));
}

template <TemporalKind kind, IsoPattern standard>
Value from_text(const Call& c) {
  const Formatter formatter = c.size() > 1 ? c.object<Formatter>(1) : Formatter::of(standard);
  return formatter.parse(c, c.text(0), [&](const ParsedDate& parsed) {
    return temporal_value(c, TemporalObject::from(kind, parsed.temporal()));
  });
}

/// The first or the last that Java has.
template <TemporalKind kind, int sign>
Value extreme(const Call& c) {
  const std::int64_t years = sign * (kind == TemporalKind::instant ? max_year + 1 : max_year);
  const CivilTime time = sign < 0 ? CivilTime{years} : CivilTime{years, 12, 31, 23, 59, 59, 999'999'999};
  return clock_value(c, kind, time, TimeZone::fixed(-sign * max_zone_offset));
}

Value time_of_day(const Call& c, DateField field, std::int64_t unit) {
  return instant_value(c, TemporalKind::local_time, Instant::from_nanos(checked_field(field, c.wide(0)) * unit));
}

Value of_epoch_second(const Call& c) {
  const auto nanos = static_cast<std::int32_t>(checked_field(DateField::nano_of_second, c.integer(1)));
  return instant_value(c, TemporalKind::local_date_time, {c.wide(0), nanos}, offset_of(c[2]));
}

Value of_local(const Call& c) {
  const auto preferred = c[2].is_null() ? std::nullopt : std::optional(offset_of(c[2]).offset_at(0));
  return temporal_value(c, TemporalObject::at_clock(TemporalKind::zoned, civil_at(c, 0, TemporalKind::local_date_time),
                                                    zone_at(c, 1), preferred));
}

template <bool strict>
Value of_local_at_offset(const Call& c) {
  const Instant time = offset_of(c[1]).to_instant(civil_at(c, 0, TemporalKind::local_date_time));
  if (strict && zone_at(c, 2).offset_at(time.seconds) != offset_of(c[1]).offset_at(0)) {
    throw date_error("ZoneOffset '{}' is not valid for LocalDateTime '{}' in zone '{}'", offset_of(c[1]).id(),
                     to_text(c[0], c.meter()), zone_at(c, 2).id());
  }
  return instant_value(c, TemporalKind::zoned, time, zone_at(c, 2));
}

constexpr Builtin temporal_factory_table[] = {
    {"Instant.EPOCH", no_receiver, [](const Call& c) { return instant_value(c, TemporalKind::instant, {}); }},
    {"Instant.MIN", no_receiver, extreme<TemporalKind::instant, -1>},
    {"Instant.MAX", no_receiver, extreme<TemporalKind::instant, 1>},
    {"Instant.ofEpochMilli/1", no_receiver,
     [](const Call& c) { return instant_value(c, TemporalKind::instant, Instant::from_millis(c.wide(0))); }},
    {"Instant.ofEpochSecond/1|Instant.ofEpochSecond/2", no_receiver,
     [](const Call& c) {
       return instant_value(c, TemporalKind::instant,
                            instant_of(nanos_of({c.wide(0)}) + (c.size() > 1 ? c.wide(1) : 0)));
     }},
    {"Instant.from/1", no_receiver, from_accessor<TemporalKind::instant>},
    {"Instant.parse/1", no_receiver, from_text<TemporalKind::instant, IsoPattern::instant>},

    {"LocalDate.MIN", no_receiver, extreme<TemporalKind::local_date, -1>},
    {"LocalDate.MAX", no_receiver, extreme<TemporalKind::local_date, 1>},
    {"LocalDate.of/3", no_receiver, of_numbers<TemporalKind::local_date>},
    {"LocalDate.ofYearDay/2", no_receiver,
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date, checked_year_day(c.integer(0), c.integer(1)));
     }},
    {"LocalDate.ofEpochDay/1", no_receiver,
     [](const Call& c) {
       return clock_value(c, TemporalKind::local_date,
                          CivilTime::from_epoch_day(checked_field(DateField::epoch_day, c.wide(0))));
     }},
    {"LocalDate.from/1", no_receiver, from_accessor<TemporalKind::local_date>},
    {"LocalDate.parse/1|LocalDate.parse/2", no_receiver, from_text<TemporalKind::local_date, IsoPattern::local_date>},

    {"LocalTime.MIN|LocalTime.MIDNIGHT", no_receiver, extreme<TemporalKind::local_time, -1>},
    {"LocalTime.MAX", no_receiver, extreme<TemporalKind::local_time, 1>},
    {"LocalTime.NOON", no_receiver,
     [](const Call& c) { return clock_value(c, TemporalKind::local_time, {.hour = 12}); }},
    {"LocalTime.of/2|LocalTime.of/3|LocalTime.of/4", no_receiver, of_numbers<TemporalKind::local_time>},
    {"LocalTime.ofSecondOfDay/1", no_receiver,
     [](const Call& c) { return time_of_day(c, DateField::second_of_day, nanos_per_second); }},
    {"LocalTime.ofNanoOfDay/1", no_receiver, [](const Call& c) { return time_of_day(c, DateField::nano_of_day, 1); }},
    {"LocalTime.from/1", no_receiver, from_accessor<TemporalKind::local_time>},
    {"LocalTime.parse/1|LocalTime.parse/2", no_receiver, from_text<TemporalKind::local_time, IsoPattern::local_time>},

    {"LocalDateTime.MIN", no_receiver, extreme<TemporalKind::local_date_time, -1>},
    {"LocalDateTime.MAX", no_receiver, extreme<TemporalKind::local_date_time, 1>},
    {"LocalDateTime.of/2", no_receiver, of_date_and_time<TemporalKind::local_date_time>},
    {"LocalDateTime.of/5|LocalDateTime.of/6|LocalDateTime.of/7", no_receiver,
     of_numbers<TemporalKind::local_date_time>},
    {"LocalDateTime.ofInstant/2", no_receiver, of_instant<TemporalKind::local_date_time>},
    {"LocalDateTime.ofEpochSecond/3", no_receiver, of_epoch_second},
    {"LocalDateTime.from/1", no_receiver, from_accessor<TemporalKind::local_date_time>},
    {"LocalDateTime.parse/1|LocalDateTime.parse/2", no_receiver,
     from_text<TemporalKind::local_date_time, IsoPattern::local_date_time>},

    {"ZonedDateTime.of/2", no_receiver, of_one<TemporalKind::zoned, TemporalKind::local_date_time>},
    {"ZonedDateTime.of/3", no_receiver, of_date_and_time<TemporalKind::zoned>},
    {"ZonedDateTime.of/8", no_receiver, of_numbers<TemporalKind::zoned>},
    {"ZonedDateTime.ofInstant/2", no_receiver, of_instant<TemporalKind::zoned>},
    {"ZonedDateTime.ofInstant/3", no_receiver, of_local_at_offset<false>},
    {"ZonedDateTime.ofStrict/3", no_receiver, of_local_at_offset<true>},
    {"ZonedDateTime.ofLocal/3", no_receiver, of_local},
    {"ZonedDateTime.from/1", no_receiver, from_accessor<TemporalKind::zoned>},
    {"ZonedDateTime.parse/1|ZonedDateTime.parse/2", no_receiver,
     from_text<TemporalKind::zoned, IsoPattern::zoned_date_time>},

    {"OffsetDateTime.MIN", no_receiver, extreme<TemporalKind::offset_date_time, -1>},
    {"OffsetDateTime.MAX", no_receiver, extreme<TemporalKind::offset_date_time, 1>},
    {"OffsetDateTime.of/2", no_receiver, of_one<TemporalKind::offset_date_time, TemporalKind::local_date_time>},
    {"OffsetDateTime.of/3", no_receiver, of_date_and_time<TemporalKind::offset_date_time>},
    {"OffsetDateTime.of/8", no_receiver, of_numbers<TemporalKind::offset_date_time>},
    {"OffsetDateTime.ofInstant/2", no_receiver, of_instant<TemporalKind::offset_date_time>},
    {"OffsetDateTime.from/1", no_receiver, from_accessor<TemporalKind::offset_date_time>},
    {"OffsetDateTime.parse/1|OffsetDateTime.parse/2", no_receiver,
     from_text<TemporalKind::offset_date_time, IsoPattern::offset_date_time>},

    {"OffsetTime.MIN", no_receiver, extreme<TemporalKind::offset_time, -1>},
    {"OffsetTime.MAX", no_receiver, extreme<TemporalKind::offset_time, 1>},
    {"OffsetTime.of/2", no_receiver, of_one<TemporalKind::offset_time, TemporalKind::local_time>},
    {"OffsetTime.of/5", no_receiver, of_numbers<TemporalKind::offset_time>},
    {"OffsetTime.ofInstant/2", no_receiver, of_instant<TemporalKind::offset_time>},
    {"OffsetTime.from/1", no_receiver, from_accessor<TemporalKind::offset_time>},
    {"OffsetTime.parse/1|OffsetTime.parse/2", no_receiver,
     from_text<TemporalKind::offset_time, IsoPattern::offset_time>},

    int_constant<-max_year>("Year.MIN_VALUE"),
    int_constant<max_year>("Year.MAX_VALUE"),
    {"Year.of/1", no_receiver, [](const Call& c) { return clock_value(c, TemporalKind::year, {c.integer(0)}); }},
    {"Year.from/1", no_receiver, from_accessor<TemporalKind::year>},
    {"Year.parse/1|Year.parse/2", no_receiver, from_text<TemporalKind::year, IsoPattern::year>},
    {"YearMonth.of/2", no_receiver,
     [](const Call& c) {
       return clock_value(c, TemporalKind::year_month, checked_date(c.integer(0), c.integer(1), 1));
     }},
    {"YearMonth.from/1", no_receiver, from_accessor<TemporalKind::year_month>},
    {"YearMonth.parse/1|YearMonth.parse/2", no_receiver, from_text<TemporalKind::year_month, IsoPattern::year_month>},
    {"MonthDay.of/2", no_receiver,
     [](const Call& c) {
       return clock_value(c, TemporalKind::month_day, checked_date(1972, c.integer(0), c.integer(1)));
     }},
    {"MonthDay.from/1", no_receiver, from_accessor<TemporalKind::month_day>},
    {"MonthDay.parse/1|MonthDay.parse/2", no_receiver, from_text<TemporalKind::month_day, IsoPattern::month_day>},
};

}  // namespace

Package temporal_factory_package() { return {{temporal_factory_table}}; }

}  // namespace troupe::painless
