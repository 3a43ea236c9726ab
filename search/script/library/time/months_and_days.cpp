// `Month` and `DayOfWeek`.

#include "search/script/library/time/time_library.hpp"

namespace troupe::painless {
namespace {

template <const EnumClass& type>
constexpr DateField numbered_by = type.size() == 12 ? DateField::month_of_year : DateField::day_of_week;

template <const EnumClass& type>
Value of_number(const Call& c) {
  if (!field_range(numbered_by<type>).contains(c.integer(0))) {
    throw date_error("Invalid value for {}: {}", field_name(numbered_by<type>), c.integer(0));
  }
  return enum_value<type>(c.integer(0) - 1);
}

template <const EnumClass& type>
Value of_accessor(const Call& c) {
  const Temporal source = accessor_of(c[0]);
  if (!source.has(numbered_by<type>)) throw date_error("Unable to obtain {} from TemporalAccessor", type.spelling());
  return enum_value<type>(checked_field(numbered_by<type>, source.get(numbered_by<type>)) - 1);
}

template <const EnumClass& type, int sign>
Value cycled(const Call& c) {
  constexpr auto count = static_cast<std::int64_t>(type.size());
  return enum_value<type>(floor_mod(enum_ordinal(c[0], type) + c.wide(1) % count * sign, count));
}

template <const EnumClass& type>
Value display_name(const Call& c) {
  return Value::of_text(
      date_locale(c, locale_at(c, 2)).names(numbered_by<type>, text_style_at(c, 1))[enum_ordinal(c[0], type)]);
}

/// The first of the receiver's month.
CivilTime month_in(const Call& c, bool leap_year) {
  return {leap_year ? 1972 : 1970, enum_ordinal(c[0], month_class) + 1};
}
CivilTime month_in_given_year(const Call& c) { return month_in(c, convert(c[1], Type::boolean).bits != 0); }
Value length_of(const CivilTime& month) { return Value::of_int(days_in_month(month.year, month.month)); }

constexpr Builtin month_and_day_table[] = {
    {"getValue/0", "DayOfWeek Month",
     [](const Call& c) { return Value::of_int(c.object<EnumConstant>(0).ordinal() + 1); }, Type::int32},
    {"DayOfWeek.of/1", no_receiver, of_number<day_of_week_class>},
    {"DayOfWeek.from/1", no_receiver, of_accessor<day_of_week_class>},
    {"plus/1", "DayOfWeek", cycled<day_of_week_class, 1>},
    {"minus/1", "DayOfWeek", cycled<day_of_week_class, -1>},
    {"getDisplayName/2", "DayOfWeek", display_name<day_of_week_class>, Type::string},
    {"Month.of/1", no_receiver, of_number<month_class>},
    {"Month.from/1", no_receiver, of_accessor<month_class>},
    {"plus/1", "Month", cycled<month_class, 1>},
    {"minus/1", "Month", cycled<month_class, -1>},
    {"getDisplayName/2", "Month", display_name<month_class>, Type::string},
    {"length/1", "Month", [](const Call& c) { return length_of(month_in_given_year(c)); }, Type::int32},
    {"minLength/0", "Month", [](const Call& c) { return length_of(month_in(c, false)); }, Type::int32},
    {"maxLength/0", "Month", [](const Call& c) { return length_of(month_in(c, true)); }, Type::int32},
    {"firstDayOfYear/1", "Month", [](const Call& c) { return Value::of_int(month_in_given_year(c).day_of_year()); },
     Type::int32},
    {"firstMonthOfQuarter/0", "Month",
     [](const Call& c) { return enum_value<month_class>(enum_ordinal(c[0], month_class) / 3 * 3); }},
};

}  // namespace

Package month_and_day_package() {
  return {{month_and_day_table, enum_builtins<day_of_week_class>(), enum_builtins<month_class>()},
          {&day_of_week_class, &month_class}};
}

}  // namespace troupe::painless
