// Making, reading and printing dates.

#include "base/time/date_format.hpp"
#include "base/units.hpp"
#include "search/script/library/time/moments.hpp"

namespace troupe::painless {
namespace {

using Shape = Moment::Shape;

constexpr Enumerator days_of_week[] = {{"MONDAY", 1}, {"TUESDAY", 2},  {"WEDNESDAY", 3}, {"THURSDAY", 4},
                                       {"FRIDAY", 5}, {"SATURDAY", 6}, {"SUNDAY", 7}};
constexpr Enumerator months_of_year[] = {{"JANUARY", 1},   {"FEBRUARY", 2}, {"MARCH", 3},     {"APRIL", 4},
                                         {"MAY", 5},       {"JUNE", 6},     {"JULY", 7},      {"AUGUST", 8},
                                         {"SEPTEMBER", 9}, {"OCTOBER", 10}, {"NOVEMBER", 11}, {"DECEMBER", 12}};

CivilTime civil_of(const Call& c) { return moment_at(c, 0).civil(); }

template <auto part>
constexpr Builtin date_part(std::string_view signature) {
  return {signature, date_receiver, [](const Call& c) { return Value::of_int(std::invoke(part, civil_of(c))); },
          Type::int32};
}

template <int day>
constexpr Builtin weekday(std::string_view signature) {
  return {signature, no_receiver, [](const Call&) { return Value::of_object(Type::enumerator, &days_of_week[day]); }};
}

const TimeZone* zone_named(const Call& c, std::string_view id) {
  return &c.machine.cached(fmt::format("zone {}", id), [&] { return TimeZone::parse(id); });
}

const TimeZone* zone_at(const Call& c, std::size_t index) { return &c.object<TimeZone>(index, Type::zone); }
Value zone_value(const TimeZone* zone) { return Value::of_object(Type::zone, zone); }

const DateFormat& format_named(const Call& c, std::string_view pattern) {
  return c.machine.cached(fmt::format("format {}", pattern), [&] { return DateFormat(pattern); });
}

Value formatter(const Call& c, std::string_view pattern) {
  return Value::of_object(Type::formatter, &format_named(c, pattern));
}

Value formatted(const Call& c, std::size_t date, std::size_t format) {
  const Moment& moment = moment_at(c, date);
  c.meter().spend(32);
  return c.heap().copy(c.object<DateFormat>(format, Type::formatter)
                           .format(moment.instant, moment.zone == nullptr ? TimeZone() : *moment.zone));
}

/// The zone that ends an ISO date: "+09:00", or "[Asia/Seoul]" after that, which is taken off `text`.
const TimeZone* trailing_zone(const Call& c, std::string_view& text) {
  if (const std::size_t open = text.find('['); open != std::string_view::npos && text.ends_with(']')) {
    const TimeZone* zone = zone_named(c, text.substr(open + 1, text.size() - open - 2));
    text = text.substr(0, open);
    return zone;
  }
  const std::size_t sign = text.find_last_of("+-");
  return sign != std::string_view::npos && sign > text.find(':') ? zone_named(c, text.substr(sign)) : nullptr;
}

template <Shape shape>
Value parsed_moment(const Call& c) {
  std::string_view text = c.text(0);
  const TimeZone* zone = shape == Shape::zoned ? trailing_zone(c, text) : nullptr;
  const DateFormat& format =
      c.size() > 1 ? c.object<DateFormat>(1, Type::formatter) : format_named(c, "strict_date_optional_time_nanos");
  c.meter().spend(32);
  const auto instant = format.try_parse(text);
  if (!instant) fail("date_time_parse_exception", fmt::format("Text '{}' could not be parsed", c.text(0)));
  return make_moment(c, {*instant, zone, shape});
}

/// The arguments are the year, month and so on, and for a zoned date, its zone last.
template <Shape shape>
Value moment_of_parts(const Call& c) {
  const auto part = [&](std::size_t index, int least, int most) {
    const int value = index < c.size() ? c.integer(index) : 0;
    if (value < least || value > most)
      fail("date_time_exception", fmt::format("Invalid value (valid values {} - {}): {}", least, most, value));
    return value;
  };
  CivilTime time{c.integer(0),   part(1, 1, 12),         1, part(3, 0, 23), part(4, 0, 59),
                 part(5, 0, 59), part(6, 0, 999'999'999)};
  time.day = part(2, 1, days_in_month(time.year, time.month));
  return make_moment(c, {{}, shape == Shape::zoned ? zone_at(c, 7) : nullptr, shape}, time);
}

Value local_date(const Call& c) {
  const CivilTime time = civil_of(c);
  return make_moment(c, {{}, nullptr, Shape::local_date}, {time.year, time.month, time.day});
}

Value at_zone(const Call& c) {
  const Moment moved{moment_at(c, 0).instant, zone_at(c, 1), Shape::zoned};
  return moment_at(c, 0).shape >= Shape::local_date ? make_moment(c, moved, civil_of(c)) : make_moment(c, moved);
}

Value instant_value(const Call& c, Instant instant) { return make_moment(c, {instant, nullptr, Shape::instant}); }

constexpr Builtin date_table[] = {
    date_part<&CivilTime::year>("getYear/0"),
    date_part<&CivilTime::month>("getMonthValue/0|getMonthOfYear/0"),
    date_part<&CivilTime::day>("getDayOfMonth/0"),
    date_part<&CivilTime::day_of_year>("getDayOfYear/0"),
    date_part<&CivilTime::hour>("getHour/0|getHourOfDay/0"),
    date_part<&CivilTime::minute>("getMinute/0|getMinuteOfHour/0"),
    date_part<&CivilTime::second>("getSecond/0|getSecondOfMinute/0"),
    date_part<&CivilTime::nanos>("getNano/0"),
    {"getMillis/0|toEpochMilli/0|getTime/0", date_receiver,
     [](const Call& c) { return Value::of_long(moment_at(c, 0).instant.to_millis()); }, Type::int64},
    {"toEpochSecond/0|getEpochSecond/0", date_receiver,
     [](const Call& c) { return Value::of_long(moment_at(c, 0).instant.seconds); }, Type::int64},
    {"toEpochDay/0", date_receiver, [](const Call& c) { return Value::of_long(civil_of(c).epoch_day()); }, Type::int64},
    {"getDayOfWeek/0|getDayOfWeekEnum/0", date_receiver,
     [](const Call& c) { return Value::of_object(Type::enumerator, &days_of_week[civil_of(c).day_of_week() - 1]); }},
    {"getMonth/0", date_receiver,
     [](const Call& c) { return Value::of_object(Type::enumerator, &months_of_year[civil_of(c).month - 1]); }},
    {"getValue/0", types(Type::enumerator), [](const Call& c) { return Value::of_int(c[0].as<Enumerator>().value); }},
    {"name/0", types(Type::enumerator), [](const Call& c) { return Value::of_text(c[0].as<Enumerator>().name); }},
    weekday<0>("DayOfWeek.MONDAY"),
    weekday<1>("DayOfWeek.TUESDAY"),
    weekday<2>("DayOfWeek.WEDNESDAY"),
    weekday<3>("DayOfWeek.THURSDAY"),
    weekday<4>("DayOfWeek.FRIDAY"),
    weekday<5>("DayOfWeek.SATURDAY"),
    weekday<6>("DayOfWeek.SUNDAY"),

    {"toInstant/0", date_receiver, [](const Call& c) { return instant_value(c, moment_at(c, 0).instant); }},
    {"toLocalDate/0", date_receiver, local_date},
    {"toLocalDateTime/0|atStartOfDay/0", date_receiver,
     [](const Call& c) {
       return make_moment(c, {{}, nullptr, Shape::local_date_time}, civil_of(c));
     }},
    {"atZone/1|withZoneSameInstant/1|atStartOfDay/1", date_receiver, at_zone},
    {"getZone/0", date_receiver,
     [](const Call& c) {
       return zone_value(moment_at(c, 0).zone == nullptr ? zone_named(c, "Z") : moment_at(c, 0).zone);
     }},
    {"ZoneId.of/1|ZoneOffset.of/1", no_receiver, [](const Call& c) { return zone_value(zone_named(c, c.text(0))); }},
    {"ZoneOffset.UTC", no_receiver, [](const Call& c) { return zone_value(zone_named(c, "Z")); }},

    {"Instant.ofEpochMilli/1|new Date/1", no_receiver,
     [](const Call& c) { return instant_value(c, Instant::from_millis(c.wide(0))); }},
    {"Instant.ofEpochSecond/1", no_receiver,
     [](const Call& c) {
       return instant_value(c, {c.wide(0), 0});
     }},
    {"new Date/0", no_receiver, [](const Call& c) { return instant_value(c, Instant::from_millis(now_millis())); },
     Type::def, true},
    {"ZonedDateTime.ofInstant/2", no_receiver, at_zone},
    {"ZonedDateTime.of/8", no_receiver, moment_of_parts<Shape::zoned>},
    {"LocalDateTime.of/5|LocalDateTime.of/6|LocalDateTime.of/7", no_receiver, moment_of_parts<Shape::local_date_time>},
    {"LocalDate.of/3", no_receiver, moment_of_parts<Shape::local_date>},
    {"ZonedDateTime.parse/1|ZonedDateTime.parse/2", no_receiver, parsed_moment<Shape::zoned>},
    {"Instant.parse/1", no_receiver, parsed_moment<Shape::instant>},
    {"LocalDateTime.parse/1|LocalDateTime.parse/2", no_receiver, parsed_moment<Shape::local_date_time>},
    {"LocalDate.parse/1|LocalDate.parse/2", no_receiver, parsed_moment<Shape::local_date>},

    {"DateTimeFormatter.ofPattern/1|DateTimeFormatter.ofPattern/2", no_receiver,
     [](const Call& c) { return formatter(c, c.text(0)); }},
    {"DateTimeFormatter.ISO_LOCAL_DATE", no_receiver, [](const Call& c) { return formatter(c, "uuuu-MM-dd"); }},
    {"format/1", date_receiver, [](const Call& c) { return formatted(c, 0, 1); }},
    {"format/1", types(Type::formatter), [](const Call& c) { return formatted(c, 1, 0); }},
};

}  // namespace

std::span<const Builtin> date_builtins() { return date_table; }

Value make_moment(const Call& call, const Moment& moment) {
  constexpr std::int64_t most_seconds = 31'556'889'864'403'199;
  if (moment.instant.seconds > most_seconds || moment.instant.seconds < -most_seconds) {
    fail("date_time_exception", "Instant exceeds minimum or maximum instant");
  }
  return call.heap().make<Moment>(Type::date, moment);
}

Value make_moment(const Call& call, const Moment& like, const CivilTime& time) {
  const Instant instant =
      like.zone == nullptr ? time.to_local() : like.zone->to_instant(time, like.zone->offset_at(like.instant.seconds));
  return make_moment(call, {instant, like.zone, like.shape});
}

}  // namespace troupe::painless
