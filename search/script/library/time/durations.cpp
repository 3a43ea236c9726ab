#include <re2/re2.h>

#include "base/number_text.hpp"
#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

/// Its value counts from zero.
class Duration final : public ValueObject<Instant, Amount> {
 public:
  static constexpr std::string_view java_name = "java.time.Duration";
  static constexpr ObjectClass object_class{java_name, "TemporalAmount Comparable"};

  using ValueObject::ValueObject;

  TemporalObject added_to(const TemporalObject& temporal, int sign) const override {
    if (value == Instant()) return temporal;
    if (!supports(temporal, TimeUnit::nanos)) fail_unit(value.seconds != 0 ? TimeUnit::seconds : TimeUnit::nanos);
    return plus(temporal, nanos_of(value) * sign, TimeUnit::nanos);
  }

  const ObjectClass& java_class() const override { return object_class; }
  std::int32_t hash_code(Meter& /*meter*/) const override { return seconds_hash(value); }
  int compare_to(const Object& other) const override {
    if (&other.java_class() != &object_class) fail_cast(object_value(other), java_name);
    return compare_seconds(value, static_cast<const Duration&>(other).value);
  }

  /// Each part of a negative one has the sign: "PT-1H-30M".
  std::string to_text(Meter& /*meter*/) const override {
    const Wide size = value.seconds < 0 ? -nanos_of(value) : nanos_of(value);
    const std::string_view sign = value.seconds < 0 ? "-" : "";
    const auto seconds = static_cast<std::uint64_t>(size / nanos_per_second);
    const auto nanos = static_cast<std::int32_t>(size % nanos_per_second);
    std::string text = "PT";
    if (seconds >= 3600) text += fmt::format("{}{}H", sign, seconds / 3600);
    if (seconds / 60 % 60 != 0) text += fmt::format("{}{}M", sign, seconds / 60 % 60);
    if (seconds % 60 == 0 && nanos == 0 && seconds != 0) return text;
    text += fmt::format("{}{}.{:09}", sign, seconds % 60, nanos);
    text.erase(nanos == 0 ? text.rfind('.') : text.find_last_not_of('0') + 1);
    return text + 'S';
  }
};

Wide length_at(const Call& c, std::size_t index) { return nanos_of(c.object<Duration>(index).value); }

/// The amount at `index`, of the unit after it.
Wide length_of_units(const Call& c, std::size_t index) {
  const TimeUnit unit = unit_at(c, index + 1);
  if (unit > TimeUnit::days) throw unsupported_temporal("Unit must not have an estimated duration");
  return c.wide(index) * unit_nanos(unit);
}

Value parsed_duration(const Call& c) {
  static const RE2 form(
      R"((?i)([-+]?)P(?:([-+]?\d+)D)?(T(?:([-+]?\d+)H)?(?:([-+]?\d+)M)?(?:([-+]?\d+)(?:[.,](\d{0,9}))?S)?)?)");
  const std::string text(c.text(0));
  std::string sign, time, fraction;
  std::array<std::string, 4> parts;
  const auto refuse = [] { fail(date_parse_error, "Text cannot be parsed to a Duration"); };
  if (!RE2::FullMatch(text, form, &sign, &parts[0], &time, &parts[1], &parts[2], &parts[3], &fraction) ||
      time.size() == 1 || (parts[0].empty() && time.empty())) {
    refuse();
  }
  fraction.resize(9, '0');
  Wide nanos = Wide{parse_number<std::int64_t>(fraction).value_or(0)} * (parts[3].starts_with('-') ? -1 : 1);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (parts[i].empty()) continue;
    const auto count = parse_number<std::int64_t>(std::string_view(parts[i]).substr(parts[i][0] == '+' ? 1 : 0));
    if (!count) refuse();
    nanos += count.value_or(0) *
             unit_nanos(std::array{TimeUnit::days, TimeUnit::hours, TimeUnit::minutes, TimeUnit::seconds}[i]);
  }
  if (nanos < nanos_of({INT64_MIN}) || nanos > unit_nanos(TimeUnit::forever)) refuse();
  return duration_value(c, sign == "-" ? -nanos : nanos);
}

Value duration_between(const Call& c) {
  const auto& start = c.object<TemporalObject>(0);
  const auto& end = c.object<TemporalObject>(1);
  // Java names this unit when a class has no time of day.
  units_between(start, end, TimeUnit::seconds);
  return duration_value(c, units_between(start, end, TimeUnit::nanos));
}

Value duration_from(const Call& c) {
  if (&c.object<Amount>(0).java_class() == &Duration::object_class) return c[0];
  throw unsupported_temporal("Unit must not have an estimated duration");
}

Value multiplied_duration(const Call& c) {
  const Instant length = c.object<Duration>(0).value;
  const Wide seconds = Wide{length.seconds} * c.wide(1) + Wide{length.nanos} * c.wide(1) / nanos_per_second;
  return duration_value(c, nanos_of({exact_long(seconds)}) + Wide{length.nanos} * c.wide(1) % nanos_per_second);
}

Value divided_duration(const Call& c) {
  if (c.wide(1) == 0) fail(arithmetic_exception, "Cannot divide by zero");
  return duration_value(c, length_at(c, 0) / c.wide(1));
}

Value duration_part(const Call& c) {
  const TimeUnit unit = unit_at(c, 1);
  if (unit != TimeUnit::seconds && unit != TimeUnit::nanos) fail_unit(unit);
  const Instant length = c.object<Duration>(0).value;
  return Value::of_long(unit == TimeUnit::seconds ? length.seconds : length.nanos);
}

template <TimeUnit unit>
constexpr Builtin duration_of(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return duration_value(c, c.wide(0) * unit_nanos(unit)); }};
}

template <TimeUnit unit, int sign>
constexpr Builtin lengthen(std::string_view signature) {
  return {signature, "Duration",
          [](const Call& c) { return duration_value(c, length_at(c, 0) + c.wide(1) * unit_nanos(unit) * sign); }};
}

/// From minutes up, Java counts the whole seconds, which it has rounded down.
template <TimeUnit unit>
constexpr Builtin duration_in(std::string_view signature) {
  return {signature, "Duration",
          [](const Call& c) {
            const Instant length = c.object<Duration>(0).value;
            return Value::of_long(
                exact_long(nanos_of({length.seconds, unit < TimeUnit::seconds ? length.nanos : 0}) / unit_nanos(unit)));
          },
          Type::int64};
}

constexpr Builtin duration_table[] = {
    {"Duration.ZERO", no_receiver, [](const Call& c) { return duration_value(c, 0); }},
    {"Duration.of/2", no_receiver, [](const Call& c) { return duration_value(c, length_of_units(c, 0)); }},
    {"Duration.ofSeconds/2", no_receiver,
     [](const Call& c) { return duration_value(c, nanos_of({c.wide(0)}) + c.wide(1)); }},
    {"Duration.between/2", no_receiver, duration_between},
    {"Duration.from/1", no_receiver, duration_from},
    {"Duration.parse/1", no_receiver, parsed_duration},
    duration_of<TimeUnit::nanos>("Duration.ofNanos/1"),
    duration_of<TimeUnit::millis>("Duration.ofMillis/1"),
    duration_of<TimeUnit::seconds>("Duration.ofSeconds/1"),
    duration_of<TimeUnit::minutes>("Duration.ofMinutes/1"),
    duration_of<TimeUnit::hours>("Duration.ofHours/1"),
    duration_of<TimeUnit::days>("Duration.ofDays/1"),

    duration_in<TimeUnit::nanos>("toNanos/0"),
    duration_in<TimeUnit::millis>("toMillis/0"),
    duration_in<TimeUnit::seconds>("getSeconds/0"),
    duration_in<TimeUnit::minutes>("toMinutes/0"),
    duration_in<TimeUnit::hours>("toHours/0"),
    duration_in<TimeUnit::days>("toDays/0"),
    {"getNano/0", "Duration", [](const Call& c) { return Value::of_int(c.object<Duration>(0).value.nanos); },
     Type::int32},
    {"get/1", "Duration", duration_part, Type::int64},
    {"getUnits/0", "Duration",
     [](const Call& c) {
       return unit_list(c, {TimeUnit::seconds, TimeUnit::nanos});
     }},
    {"isZero/0", "Duration", [](const Call& c) { return Value::of_bool(length_at(c, 0) == 0); }, Type::boolean},
    {"isNegative/0", "Duration", [](const Call& c) { return Value::of_bool(length_at(c, 0) < 0); }, Type::boolean},

    {"plus/1", "Duration", [](const Call& c) { return duration_value(c, length_at(c, 0) + length_at(c, 1)); }},
    {"minus/1", "Duration", [](const Call& c) { return duration_value(c, length_at(c, 0) - length_at(c, 1)); }},
    {"plus/2", "Duration", [](const Call& c) { return duration_value(c, length_at(c, 0) + length_of_units(c, 1)); }},
    {"minus/2", "Duration", [](const Call& c) { return duration_value(c, length_at(c, 0) - length_of_units(c, 1)); }},
    lengthen<TimeUnit::nanos, 1>("plusNanos/1"),
    lengthen<TimeUnit::nanos, -1>("minusNanos/1"),
    lengthen<TimeUnit::millis, 1>("plusMillis/1"),
    lengthen<TimeUnit::millis, -1>("minusMillis/1"),
    lengthen<TimeUnit::seconds, 1>("plusSeconds/1"),
    lengthen<TimeUnit::seconds, -1>("minusSeconds/1"),
    lengthen<TimeUnit::minutes, 1>("plusMinutes/1"),
    lengthen<TimeUnit::minutes, -1>("minusMinutes/1"),
    lengthen<TimeUnit::hours, 1>("plusHours/1"),
    lengthen<TimeUnit::hours, -1>("minusHours/1"),
    lengthen<TimeUnit::days, 1>("plusDays/1"),
    lengthen<TimeUnit::days, -1>("minusDays/1"),
    {"multipliedBy/1", "Duration", multiplied_duration},
    {"dividedBy/1", "Duration", divided_duration},
    {"negated/0", "Duration", [](const Call& c) { return duration_value(c, -length_at(c, 0)); }},
    {"abs/0", "Duration", [](const Call& c) { return duration_value(c, length_at(c, 0) * sign_of(length_at(c, 0))); }},
    {"withSeconds/1", "Duration",
     [](const Call& c) {
       return duration_value(c, nanos_of({c.wide(1), c.object<Duration>(0).value.nanos}));
     }},
    {"withNanos/1", "Duration",
     [](const Call& c) {
       return duration_value(
           c, nanos_of({c.object<Duration>(0).value.seconds}) + checked_field(DateField::nano_of_second, c.integer(1)));
     }},
};

}  // namespace

Value duration_value(const Call& call, Wide nanos) { return make_object<Duration>(call.heap(), instant_of(nanos)); }

Package duration_package() { return {{duration_table}, {&Duration::object_class}}; }

}  // namespace troupe::painless
