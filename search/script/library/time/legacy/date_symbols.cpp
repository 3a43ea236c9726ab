// `DateFormatSymbols`, which can only be read.

#include "search/script/library/time/legacy/legacy.hpp"

namespace troupe::painless {
namespace {

class DateSymbols final : public Object {
 public:
  static constexpr std::string_view java_name = "java.text.DateFormatSymbols";
  static constexpr ObjectClass object_class{java_name, ""};

  explicit DateSymbols(const DateLocale& locale) : locale(locale) {}

  const ObjectClass& java_class() const override { return object_class; }

  DateLocale locale;
};

/// Each name is at its number in a `Calendar`, which counts days from 1, on Sunday, and has a thirteenth month.
template <DateField field, TextStyle style>
Value symbol_array(const Call& c) {
  const std::span<const std::string> names = c.object<DateSymbols>(0).locale.names(field, style);
  const Value array = make_array(c.heap(), Type::string);
  Values& items = array.as<List>().items;
  constexpr bool days = field == DateField::day_of_week;
  if (days) items.push_back(Value::of_text(""));
  for (std::size_t i = 0; i < names.size(); ++i) items.push_back(Value::of_text(names[days ? (i + 6) % 7 : i]));
  if (field == DateField::month_of_year) items.push_back(Value::of_text(""));
  return array;
}

constexpr Builtin date_symbols_table[] = {
    {"new DateFormatSymbols/0|new DateFormatSymbols/1|DateFormatSymbols.getInstance/0|DateFormatSymbols.getInstance/1",
     no_receiver, [](const Call& c) { return make_object<DateSymbols>(c.heap(), date_locale(c, locale_at(c, 0))); }},
    {"getEras/0", "DateFormatSymbols", symbol_array<DateField::era, TextStyle::brief>},
    {"getMonths/0", "DateFormatSymbols", symbol_array<DateField::month_of_year, TextStyle::full>},
    {"getShortMonths/0", "DateFormatSymbols", symbol_array<DateField::month_of_year, TextStyle::brief>},
    {"getWeekdays/0", "DateFormatSymbols", symbol_array<DateField::day_of_week, TextStyle::full>},
    {"getShortWeekdays/0", "DateFormatSymbols", symbol_array<DateField::day_of_week, TextStyle::brief>},
};

}  // namespace

Package date_symbols_package() { return {{date_symbols_table}, {&DateSymbols::object_class}}; }

}  // namespace troupe::painless
