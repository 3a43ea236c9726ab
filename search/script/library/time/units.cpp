// `ChronoUnit`, and the units of `IsoFields`.

#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

constexpr EnumClass chrono_unit_class{{"java.time.temporal.ChronoUnit", "Enum Comparable TemporalUnit"},
                                      "NANOS MICROS MILLIS SECONDS MINUTES HOURS HALF_DAYS DAYS WEEKS MONTHS YEARS "
                                      "DECADES CENTURIES MILLENNIA ERAS FOREVER",
                                      "Nanos Micros Millis Seconds Minutes Hours HalfDays Days Weeks Months Years "
                                      "Decades Centuries Millennia Eras Forever"};
constexpr EnumClass iso_unit_class{{"java.time.temporal.IsoFields$Unit", "Enum Comparable TemporalUnit"},
                                   "WEEK_BASED_YEARS QUARTER_YEARS",
                                   "WeekBasedYears QuarterYears"};

constexpr bool is_date_based(TimeUnit unit) { return unit >= TimeUnit::days && unit != TimeUnit::forever; }

constexpr Builtin unit_table[] = {
    {"IsoFields.WEEK_BASED_YEARS|WeekFields.WEEK_BASED_YEARS", no_receiver,
     [](const Call&) { return unit_value(TimeUnit::week_based_years); }},
    {"IsoFields.QUARTER_YEARS", no_receiver, [](const Call&) { return unit_value(TimeUnit::quarters); }},
    {"between/2", "TemporalUnit",
     [](const Call& c) {
       return Value::of_long(
           exact_long(units_between(c.object<TemporalObject>(1), c.object<TemporalObject>(2), unit_at(c, 0))));
     },
     Type::int64},
    {"addTo/2", "TemporalUnit",
     [](const Call& c) { return temporal_value(c, plus(c.object<TemporalObject>(1), c.wide(2), unit_at(c, 0))); }},
    {"isSupportedBy/1", "TemporalUnit",
     [](const Call& c) { return Value::of_bool(supports(c.object<TemporalObject>(1), unit_at(c, 0))); }, Type::boolean},
    {"getDuration/0", "TemporalUnit", [](const Call& c) { return duration_value(c, unit_nanos(unit_at(c, 0))); }},
    {"isDateBased/0", "TemporalUnit", [](const Call& c) { return Value::of_bool(is_date_based(unit_at(c, 0))); },
     Type::boolean},
    {"isTimeBased/0", "TemporalUnit", [](const Call& c) { return Value::of_bool(unit_at(c, 0) < TimeUnit::days); },
     Type::boolean},
    {"isDurationEstimated/0", "TemporalUnit",
     [](const Call& c) { return Value::of_bool(unit_at(c, 0) >= TimeUnit::days); }, Type::boolean},
};

}  // namespace

TimeUnit unit_at(const Call& call, std::size_t index) {
  if (const auto* iso = enum_if(call[index], iso_unit_class)) {
    return static_cast<TimeUnit>(chrono_unit_class.size() + iso->ordinal());
  }
  return static_cast<TimeUnit>(enum_ordinal(call[index], chrono_unit_class));
}

Value unit_value(TimeUnit unit) {
  const auto ordinal = static_cast<std::size_t>(unit);
  return unit <= TimeUnit::forever ? enum_value<chrono_unit_class>(ordinal)
                                   : enum_value<iso_unit_class>(ordinal - chrono_unit_class.size());
}

Value unit_list(const Call& call, std::initializer_list<TimeUnit> units) {
  const Value list = make_list(call.heap());
  for (const TimeUnit unit : units) list.as<List>().items.push_back(unit_value(unit));
  return list;
}

Wide unit_nanos(TimeUnit unit) {
  constexpr Wide second = nanos_per_second;
  constexpr Wide day = nanos_per_day;
  constexpr Wide year = 31'556'952 * second;
  constexpr Wide longest = nanos_of({INT64_MAX, 999'999'999});
  static constexpr std::array<Wide, 18> lengths{
      1,         1000, 1'000'000, second,     60 * second, 3600 * second,        day / 2, day,  7 * day,
      year / 12, year, 10 * year, 100 * year, 1000 * year, 1'000'000'000 * year, longest, year, year / 4};
  return lengths[static_cast<std::size_t>(unit)];
}

void fail_unit(TimeUnit unit) {
  Meter meter;
  throw unsupported_temporal("Unsupported unit: {}", to_text(unit_value(unit), meter));
}

Package unit_package() {
  return {{unit_table, enum_builtins<chrono_unit_class>()}, {&chrono_unit_class, &iso_unit_class}};
}

}  // namespace troupe::painless
