// `SimpleDateFormat` and `DateFormat`.

#include "base/units.hpp"
#include "search/script/library/numbers/number_symbols.hpp"
#include "search/script/library/time/legacy/legacy_pattern.hpp"

namespace troupe::painless {
namespace {

class SimpleDateFormat final : public Object {
 public:
  static constexpr std::string_view java_name = "java.text.SimpleDateFormat";
  static constexpr ObjectClass object_class{java_name, "DateFormat Format"};

  explicit SimpleDateFormat(const DateLocale& locale) : locale(locale), calendar(0, LegacyZone(), locale.weeks()) {}

  void apply(const Call& call, std::string_view pattern) {
    call.meter().spend(date_text_steps + 4 * pattern.size());
    check_legacy_pattern(pattern);
    letters = call.heap().copy(pattern).text();
  }

  const ObjectClass& java_class() const override { return object_class; }

  std::string_view letters;
  DateLocale locale;
  /// Kept by the machine.
  const NumberSymbols* digits = nullptr;
  /// Holds the zone, and whether it is lenient.
  Calendar calendar;
  /// Eighty years ago, unless set.
  std::optional<std::int64_t> century_start;
};

SimpleDateFormat& this_format(const Call& c) { return c.object<SimpleDateFormat>(0); }

Value format_value(const Call& c, std::string_view pattern, const Locale& locale) {
  SimpleDateFormat format(date_locale(c, locale));
  if (&locale != &Locale::standard()) format.digits = &NumberCustoms::of(locale, c.machine).symbols;
  format.apply(c, pattern);
  return make_object<SimpleDateFormat>(c.heap(), format);
}

/// The arguments are the styles, and then the locale; or none.
template <bool has_date, bool has_time, FormatStyle standard = FormatStyle::medium>
Value styled_format(const Call& c) {
  std::size_t next = 0;
  const auto style = [&](bool wanted) -> std::optional<FormatStyle> {
    if (!wanted || c.size() == 0) return wanted ? std::optional(standard) : std::nullopt;
    const int number = c.integer(next++);
    if (number < 0 || number > static_cast<int>(FormatStyle::brief)) throw illegal_argument("Illegal style {}", number);
    return static_cast<FormatStyle>(number);
  };
  const auto date = style(has_date);
  const auto time = style(has_time);
  const Locale& locale = locale_at(c, next);
  return format_value(c, date_locale(c, locale).pattern(date, time), locale);
}

Value formatted_date(const Call& c) {
  const auto* date = object_if<LegacyDate>(c[1]);
  if (date == nullptr && !is_number(c[1].type)) throw illegal_argument("Cannot format given Object as a Date");
  const std::int64_t millis = date != nullptr ? date->millis : convert(c[1], Type::int64, true).bits;
  const SimpleDateFormat& format = this_format(c);
  c.meter().spend(2 * date_text_steps + 16 * format.letters.size());
  return c.heap().copy(
      print_legacy_date(format.letters, millis, format.calendar.zone().zone, format.locale, format.digits));
}

Value parsed_date(const Call& c) {
  SimpleDateFormat& format = this_format(c);
  c.meter().spend(4 * date_text_steps + 32 * format.letters.size());
  const CivilTime eighty_years_ago = TimeZone().to_civil(Instant::from_millis(now_millis())).plus_months(-960);
  const std::int64_t century_start = format.century_start.value_or(eighty_years_ago.to_local().to_millis());
  const auto millis =
      parse_legacy_date(format.letters, c.text(1), format.locale, century_start, format.calendar, c.meter());
  if (!millis) fail(parse_error, fmt::format("Unparseable date: \"{}\"", c.text(1)));
  return make_object<LegacyDate>(c.heap(), *millis);
}

constexpr Builtin simple_date_format_table[] = {
    int_constant<static_cast<int>(FormatStyle::full)>("DateFormat.FULL"),
    int_constant<static_cast<int>(FormatStyle::lengthy)>("DateFormat.LONG"),
    int_constant<static_cast<int>(FormatStyle::medium)>("DateFormat.MEDIUM|DateFormat.DEFAULT"),
    int_constant<static_cast<int>(FormatStyle::brief)>("DateFormat.SHORT"),
    {"new SimpleDateFormat/1|new SimpleDateFormat/2", no_receiver,
     [](const Call& c) { return format_value(c, c.text(0), locale_at(c, 1)); }},
    {"new SimpleDateFormat/0|DateFormat.getInstance/0", no_receiver, styled_format<true, true, FormatStyle::brief>},
    {"DateFormat.getDateInstance/0|DateFormat.getDateInstance/1|DateFormat.getDateInstance/2", no_receiver,
     styled_format<true, false>},
    {"DateFormat.getTimeInstance/0|DateFormat.getTimeInstance/1|DateFormat.getTimeInstance/2", no_receiver,
     styled_format<false, true>},
    {"DateFormat.getDateTimeInstance/0|DateFormat.getDateTimeInstance/2|DateFormat.getDateTimeInstance/3", no_receiver,
     styled_format<true, true>},
    {"clone/0", "DateFormat", [](const Call& c) { return make_object<SimpleDateFormat>(c.heap(), this_format(c)); }},

    {"format/1", "DateFormat", formatted_date, Type::string},
    {"parse/1|parseObject/1", "DateFormat", parsed_date},
    {"toPattern/0", "DateFormat", [](const Call& c) { return Value::of_text(this_format(c).letters); }, Type::string},
    {"getTimeZone/0", "DateFormat",
     [](const Call& c) { return make_object<LegacyZone>(c.heap(), this_format(c).calendar.zone()); }},
    {"isLenient/0", "DateFormat", [](const Call& c) { return Value::of_bool(this_format(c).calendar.lenient); },
     Type::boolean},
    {"applyPattern/1", "DateFormat",
     [](const Call& c) {
       this_format(c).apply(c, c.text(1));
       return Value();
     }},
    {"setTimeZone/1", "DateFormat",
     [](const Call& c) {
       this_format(c).calendar.set_zone(c.object<LegacyZone>(1));
       return Value();
     }},
    {"setLenient/1", "DateFormat",
     [](const Call& c) {
       this_format(c).calendar.lenient = convert(c[1], Type::boolean).bits != 0;
       return Value();
     }},
    {"set2DigitYearStart/1", "DateFormat",
     [](const Call& c) {
       this_format(c).century_start = c.object<LegacyDate>(1).millis;
       return Value();
     }},
};

}  // namespace

Package simple_date_format_package() { return {{simple_date_format_table}, {&SimpleDateFormat::object_class}}; }

}  // namespace troupe::painless
