#pragma once

// What the files of this folder share: the small classes, and how arguments and results are passed.

#include "base/time/date_pattern.hpp"
#include "search/script/library/enumerator.hpp"
#include "search/script/library/text/locale.hpp"
#include "search/script/library/time/temporal_object.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {

/// What the meter is charged for printing or reading a date.
constexpr std::size_t date_text_steps = 64;
/// And for each id or name of a zone that a text is compared with.
constexpr std::size_t zone_trial_steps = 8;

/// Wide enough for any amount of any unit, in nanoseconds.
__extension__ using Wide = __int128;

constexpr Wide nanos_of(Instant instant) { return Wide{instant.seconds} * nanos_per_second + instant.nanos; }
/// These throw Java's `ArithmeticException` for what does not fit.
Instant instant_of(Wide nanos);
std::int64_t exact_long(Wide value);
std::int32_t exact_int(Wide value);

constexpr int sign_of(Wide value) { return static_cast<int>(value > 0) - static_cast<int>(value < 0); }
constexpr std::uint32_t long_hash(std::int64_t value) { return static_cast<std::uint32_t>(value ^ (value >> 32)); }
/// Of an `Instant` or a `Duration`.
constexpr std::int32_t seconds_hash(Instant time) {
  return static_cast<std::int32_t>(long_hash(time.seconds) + 51U * time.nanos);
}
constexpr int compare_seconds(Instant a, Instant b) {
  return a.seconds != b.seconds ? sign_of(Wide{a.seconds} - b.seconds) : a.nanos - b.nanos;
}

template <std::int32_t value>
constexpr Builtin int_constant(std::string_view signature) {
  return {signature, no_receiver, [](const Call&) { return Value::of_int(value); }, Type::int32};
}

/// An object that equals those of its class with an equal `value`.
template <class T, class Base = Object>
class ValueObject : public Base {
 public:
  explicit ValueObject(const T& value) : value(value) {}

  bool equals(const Object& other, Meter& /*meter*/) const override {
    return &other.java_class() == &this->java_class() && static_cast<const ValueObject&>(other).value == value;
  }

  T value;

 protected:
  ~ValueObject() = default;
};

// Dates and times.

inline Value temporal_value(const Call& call, const TemporalObject& temporal) {
  return make_object<TemporalObject>(call.heap(), temporal);
}
/// The receiver of a method of theirs.
inline const TemporalObject& this_temporal(const Call& call) {
  return static_cast<const TemporalObject&>(call[0].as<Object>());
}
/// Throws unless `value` is of that class.
const TemporalObject& temporal_as(TemporalKind kind, Value value);
/// Any `TemporalAccessor`, which must outlive the result.
Temporal accessor_of(Value value);

inline constexpr EnumClass day_of_week_class{
    {"java.time.DayOfWeek", "Enum Comparable TemporalAccessor TemporalAdjuster"},
    "MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY"};
inline constexpr EnumClass month_class{
    {"java.time.Month", "Enum Comparable TemporalAccessor TemporalAdjuster"},
    "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"};

/// From 1, on Monday.
inline int day_of_week_at(const Call& call, std::size_t index) {
  return enum_ordinal(call[index], day_of_week_class) + 1;
}

// Zones.

/// A `ZoneId`, which may be a `ZoneOffset`.
class ZoneObject final : public ValueObject<TimeZone> {
 public:
  static constexpr std::string_view java_name = "java.time.ZoneId";
  static constexpr ObjectClass region_class{"java.time.ZoneRegion", "ZoneId"};
  static constexpr ObjectClass offset_class{"java.time.ZoneOffset",
                                            "ZoneId TemporalAccessor TemporalAdjuster Comparable"};

  using ValueObject::ValueObject;

  const ObjectClass& java_class() const override { return value.is_offset() ? offset_class : region_class; }
  std::int32_t hash_code(Meter& meter) const override;
  int compare_to(const Object& other) const override;
  std::string to_text(Meter& /*meter*/) const override { return value.id(); }
  Json to_json(Meter& /*meter*/) const override { return value.id(); }
};

inline Value zone_value(const Call& call, const TimeZone& zone) { return make_object<ZoneObject>(call.heap(), zone); }
inline const TimeZone& zone_at(const Call& call, std::size_t index) { return call.object<ZoneObject>(index).value; }
/// Throws unless `value` is a `ZoneOffset`.
const TimeZone& offset_of(Value value);
/// Its offset, or a zone that is one.
std::optional<TimeZone> offset_in(Temporal source);
/// UTC, on every node.
TimeZone default_zone();

// Texts.

inline constexpr EnumClass text_style_class{{"java.time.format.TextStyle", "Enum Comparable"},
                                            "FULL FULL_STANDALONE SHORT SHORT_STANDALONE NARROW NARROW_STANDALONE"};

inline TextStyle text_style_at(const Call& call, std::size_t index) {
  return static_cast<TextStyle>(enum_ordinal(call[index], text_style_class));
}
const DateLocale& date_locale(const Call& call, const Locale& locale);
/// The `Locale` at `index`, or if the call has no such argument, the default.
inline const Locale& locale_at(const Call& call, std::size_t index) {
  return index < call.size() ? call.object<Locale>(index) : Locale::standard();
}

// One for each file.
Package adjuster_package();
Package duration_package();
Package formatter_builder_package();
Package formatter_package();
Package month_and_day_package();
Package period_package();
Package query_package();
Package temporal_change_package();
Package temporal_conversion_package();
Package temporal_factory_package();
Package temporal_getter_package();
Package unit_package();
Package field_package();
Package zone_package();
Package zone_rules_package();

}  // namespace troupe::painless
