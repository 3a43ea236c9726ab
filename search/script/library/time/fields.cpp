// `ChronoField`, `IsoFields`, `JulianFields`, `WeekFields` and `ValueRange`.

#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

constexpr EnumClass chrono_field_class{
    {"java.time.temporal.ChronoField", "Enum Comparable TemporalField"},
    "NANO_OF_SECOND NANO_OF_DAY MICRO_OF_SECOND MICRO_OF_DAY MILLI_OF_SECOND MILLI_OF_DAY SECOND_OF_MINUTE "
    "SECOND_OF_DAY MINUTE_OF_HOUR MINUTE_OF_DAY HOUR_OF_AMPM CLOCK_HOUR_OF_AMPM HOUR_OF_DAY CLOCK_HOUR_OF_DAY "
    "AMPM_OF_DAY DAY_OF_WEEK ALIGNED_DAY_OF_WEEK_IN_MONTH ALIGNED_DAY_OF_WEEK_IN_YEAR DAY_OF_MONTH DAY_OF_YEAR "
    "EPOCH_DAY ALIGNED_WEEK_OF_MONTH ALIGNED_WEEK_OF_YEAR MONTH_OF_YEAR PROLEPTIC_MONTH YEAR_OF_ERA YEAR ERA "
    "INSTANT_SECONDS OFFSET_SECONDS",
    "NanoOfSecond NanoOfDay MicroOfSecond MicroOfDay MilliOfSecond MilliOfDay SecondOfMinute SecondOfDay MinuteOfHour "
    "MinuteOfDay HourOfAmPm ClockHourOfAmPm HourOfDay ClockHourOfDay AmPmOfDay DayOfWeek AlignedDayOfWeekInMonth "
    "AlignedDayOfWeekInYear DayOfMonth DayOfYear EpochDay AlignedWeekOfMonth AlignedWeekOfYear MonthOfYear "
    "ProlepticMonth YearOfEra Year Era InstantSeconds OffsetSeconds"};

std::string week_rules_text(WeekRules weeks) {
  return fmt::format("WeekFields[{},{}]", day_of_week_class.name_of(weeks.first_day - 1), weeks.minimal_days);
}

/// Any field but a `ChronoField`.
class FieldObject final : public ValueObject<RuledField> {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.TemporalField";
  static constexpr ObjectClass object_class{java_name, ""};

  using ValueObject::ValueObject;

  const ObjectClass& java_class() const override { return object_class; }
  std::int32_t hash_code(Meter& /*meter*/) const override { return static_cast<std::int32_t>(value.field); }
  std::string to_text(Meter& /*meter*/) const override {
    const std::string name(field_name(value.field));
    return value.field < DateField::day_in_week ? name : name + '[' + week_rules_text(value.weeks) + ']';
  }
};

class WeekFieldsObject final : public ValueObject<WeekRules> {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.WeekFields";
  static constexpr ObjectClass object_class{java_name, ""};

  using ValueObject::ValueObject;

  const ObjectClass& java_class() const override { return object_class; }
  std::int32_t hash_code(Meter& /*meter*/) const override { return (value.first_day - 1) * 7 + value.minimal_days; }
  std::string to_text(Meter& /*meter*/) const override { return week_rules_text(value); }
};

class RangeObject final : public ValueObject<ValueRange> {
 public:
  static constexpr std::string_view java_name = "java.time.temporal.ValueRange";
  static constexpr ObjectClass object_class{java_name, ""};

  using ValueObject::ValueObject;

  const ObjectClass& java_class() const override { return object_class; }
  std::string to_text(Meter& /*meter*/) const override { return value.text(); }
};

template <DateField field>
constexpr Builtin field_constant(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return make_object<FieldObject>(c.heap(), RuledField{field}); }};
}

WeekRules these_weeks(const Call& c) { return c.object<WeekFieldsObject>(0).value; }
Value weeks_value(const Call& c, WeekRules weeks) { return make_object<WeekFieldsObject>(c.heap(), weeks); }

template <DateField field>
constexpr Builtin week_field(std::string_view signature) {
  return {signature, "WeekFields", [](const Call& c) {
            return make_object<FieldObject>(c.heap(), RuledField{field, these_weeks(c)});
          }};
}

Value weeks_from(const Call& c) {
  const WeekRules weeks{day_of_week_at(c, 0), c.integer(1)};
  if (weeks.minimal_days < 1 || weeks.minimal_days > 7) throw illegal_argument("Minimal number of days is invalid");
  return weeks_value(c, weeks);
}

Value range_value(const Call& c, const ValueRange& range) { return make_object<RangeObject>(c.heap(), range); }
const ValueRange& this_range(const Call& c) { return c.object<RangeObject>(0).value; }
bool fits_int(const ValueRange& range) { return range.min >= INT32_MIN && range.max <= INT32_MAX; }

template <std::int64_t ValueRange::*bound>
constexpr Builtin range_bound(std::string_view signature) {
  return {signature, "ValueRange", [](const Call& c) { return Value::of_long(this_range(c).*bound); }, Type::int64};
}

Value range_of_bounds(const Call& c) {
  const ValueRange range{c.wide(0), c.wide(c.size() == 4 ? 1 : 0), c.wide(c.size() == 4 ? 2 : 1), c.wide(c.size() - 1)};
  if (range.min > range.largest_min || range.smallest_max > range.max || range.largest_min > range.max ||
      range.min > range.smallest_max) {
    throw illegal_argument("The bounds of a range must be in order");
  }
  return range_value(c, range);
}

Value checked_int(const ValueRange& range, std::int64_t value, DateField field) {
  if (!fits_int(range))
    throw date_error("Invalid value for {} (valid values {}): {}", field_name(field), range.text(), value);
  return Value::of_int(range.check(value, field));
}

std::int64_t long_field(const Call& c, std::size_t temporal, std::size_t index) {
  const RuledField ruled = field_at(c, index);
  return accessor_of(c[temporal]).get(ruled.field, ruled.weeks);
}

Value int_field(const Call& c) {
  const DateField field = field_at(c, 1).field;
  const std::int64_t value = long_field(c, 0, 1);
  if (!fits_int(field_range(field))) {
    throw unsupported_temporal("Invalid field '{}' for get() method, use getLong() instead", field_name(field));
  }
  return Value::of_int(
      field == DateField::iso_week_year || field == DateField::week_year ? value : checked_field(field, value));
}

Value is_among(const Call& c, DateFields fields) {
  return Value::of_bool((date_fields(field_at(c, 0).field) & fields) != 0);
}

constexpr Builtin temporal_field_table[] = {
    {"get/1", "TemporalAccessor", int_field, Type::int32},
    {"getLong/1", "TemporalAccessor", [](const Call& c) { return Value::of_long(long_field(c, 0, 1)); }, Type::int64},
    {"isSupported/1", "TemporalAccessor",
     [](const Call& c) { return Value::of_bool(!c[1].is_null() && accessor_of(c[0]).has(field_at(c, 1).field)); },
     Type::boolean},
    {"range/1", "TemporalAccessor",
     [](const Call& c) { return range_value(c, range_in(accessor_of(c[0]), field_at(c, 1))); }},

    {"getFrom/1", "TemporalField", [](const Call& c) { return Value::of_long(long_field(c, 1, 0)); }, Type::int64},
    {"isSupportedBy/1", "TemporalField",
     [](const Call& c) { return Value::of_bool(accessor_of(c[1]).has(field_at(c, 0).field)); }, Type::boolean},
    {"adjustInto/2", "TemporalField",
     [](const Call& c) {
       return temporal_value(c, with_field(c.object<TemporalObject>(1), field_at(c, 0), c.wide(2)));
     }},
    {"range/0", "TemporalField", [](const Call& c) { return range_value(c, field_range(field_at(c, 0).field)); }},
    {"rangeRefinedBy/1", "TemporalField",
     [](const Call& c) { return range_value(c, range_in(accessor_of(c[1]), field_at(c, 0))); }},
    {"getBaseUnit/0", "TemporalField", [](const Call& c) { return unit_value(base_unit(field_at(c, 0).field)); }},
    {"isDateBased/0", "TemporalField", [](const Call& c) { return is_among(c, calendar_fields); }, Type::boolean},
    {"isTimeBased/0", "TemporalField", [](const Call& c) { return is_among(c, clock_fields); }, Type::boolean},
    {"checkValidValue/1", "ChronoField",
     [](const Call& c) { return Value::of_long(checked_field(field_at(c, 0).field, c.wide(1))); }, Type::int64},
    {"checkValidIntValue/1", "ChronoField",
     [](const Call& c) { return checked_int(field_range(field_at(c, 0).field), c.wide(1), field_at(c, 0).field); },
     Type::int32},

    field_constant<DateField::day_of_quarter>("IsoFields.DAY_OF_QUARTER"),
    field_constant<DateField::quarter_of_year>("IsoFields.QUARTER_OF_YEAR"),
    field_constant<DateField::iso_week>("IsoFields.WEEK_OF_WEEK_BASED_YEAR"),
    field_constant<DateField::iso_week_year>("IsoFields.WEEK_BASED_YEAR"),
    field_constant<DateField::julian_day>("JulianFields.JULIAN_DAY"),
    field_constant<DateField::modified_julian_day>("JulianFields.MODIFIED_JULIAN_DAY"),
    field_constant<DateField::rata_die>("JulianFields.RATA_DIE"),

    {"WeekFields.ISO", no_receiver, [](const Call& c) { return weeks_value(c, {}); }},
    {"WeekFields.SUNDAY_START", no_receiver,
     [](const Call& c) {
       return weeks_value(c, {7, 1});
     }},
    {"WeekFields.of/1", no_receiver,
     [](const Call& c) { return weeks_value(c, date_locale(c, locale_at(c, 0)).weeks()); }},
    {"WeekFields.of/2", no_receiver, weeks_from},
    {"getFirstDayOfWeek/0", "WeekFields",
     [](const Call& c) { return enum_value<day_of_week_class>(these_weeks(c).first_day - 1); }},
    {"getMinimalDaysInFirstWeek/0", "WeekFields",
     [](const Call& c) { return Value::of_int(these_weeks(c).minimal_days); }, Type::int32},
    week_field<DateField::day_in_week>("dayOfWeek/0"),
    week_field<DateField::week_of_month>("weekOfMonth/0"),
    week_field<DateField::week_of_year>("weekOfYear/0"),
    week_field<DateField::week>("weekOfWeekBasedYear/0"),
    week_field<DateField::week_year>("weekBasedYear/0"),

    {"ValueRange.of/2|ValueRange.of/3|ValueRange.of/4", no_receiver, range_of_bounds},
    {"checkValidValue/2", "ValueRange",
     [](const Call& c) { return Value::of_long(this_range(c).check(c.wide(1), field_at(c, 2).field)); }, Type::int64},
    {"checkValidIntValue/2", "ValueRange",
     [](const Call& c) { return checked_int(this_range(c), c.wide(1), field_at(c, 2).field); }, Type::int32},
    {"isValidIntValue/1", "ValueRange",
     [](const Call& c) { return Value::of_bool(fits_int(this_range(c)) && this_range(c).contains(c.wide(1))); },
     Type::boolean},
    range_bound<&ValueRange::min>("getMinimum/0"),
    range_bound<&ValueRange::largest_min>("getLargestMinimum/0"),
    range_bound<&ValueRange::smallest_max>("getSmallestMaximum/0"),
    range_bound<&ValueRange::max>("getMaximum/0"),
    {"isFixed/0", "ValueRange",
     [](const Call& c) {
       return Value::of_bool(this_range(c) == ValueRange::of(this_range(c).min, this_range(c).max));
     },
     Type::boolean},
    {"isIntValue/0", "ValueRange", [](const Call& c) { return Value::of_bool(fits_int(this_range(c))); },
     Type::boolean},
    {"isValidValue/1", "ValueRange", [](const Call& c) { return Value::of_bool(this_range(c).contains(c.wide(1))); },
     Type::boolean},
};

}  // namespace

RuledField field_at(const Call& call, std::size_t index) {
  if (const auto* chrono = enum_if(call[index], chrono_field_class)) return {static_cast<DateField>(chrono->ordinal())};
  return call.object<FieldObject>(index).value;
}

TimeUnit base_unit(DateField field) {
  using enum DateField;
  if (field <= minute_of_day) return static_cast<TimeUnit>(static_cast<int>(field) / 2);
  if (field <= clock_hour_of_day) return TimeUnit::hours;
  switch (field) {  // clang-format off
    case am_pm_of_day: return TimeUnit::half_days;
    case aligned_week_of_month: case aligned_week_of_year: case iso_week:
    case week_of_month: case week_of_year: case week: return TimeUnit::weeks;
    case month_of_year: case proleptic_month: return TimeUnit::months;
    case quarter_of_year: return TimeUnit::quarters;
    case year_of_era: case year: return TimeUnit::years;
    case iso_week_year: case week_year: return TimeUnit::week_based_years;
    case era: return TimeUnit::eras;
    case instant_seconds: case offset_seconds: return TimeUnit::seconds;
    default: return TimeUnit::days;
  }  // clang-format on
}

ValueRange range_in(const Temporal& temporal, RuledField ruled) {
  temporal.get(ruled.field);
  if (temporal.is_loose(ruled.field)) return field_range(ruled.field);
  ValueRange range = field_range(ruled.field, temporal.time, ruled.weeks);
  // February, of a year that is not known.
  if (range.max == 29 && !temporal.has(DateField::year)) range.smallest_max = 28;
  return range;
}

Package field_package() {
  return {
      {temporal_field_table, enum_builtins<chrono_field_class>()},
      {&chrono_field_class, &FieldObject::object_class, &WeekFieldsObject::object_class, &RangeObject::object_class}};
}

}  // namespace troupe::painless
