#include "search/script/library/time/formatter.hpp"

#include <memory>

#include "base/time/date_pattern_builder.hpp"
#include "base/utf8.hpp"
#include "search/script/painless/exceptions.hpp"

namespace troupe::painless {
namespace {

constexpr EnumClass resolver_style_class{{"java.time.format.ResolverStyle", "Enum Comparable"}, "STRICT SMART LENIENT"};

/// Compiled once for all runs of a script.
struct KeptPattern {
  explicit KeptPattern(std::string_view text) : letters(text), pattern(builder.letters(letters).finish()) {}

  std::string letters;
  DatePatternBuilder builder;
  DatePattern pattern;
};

Value formatter_of_pattern(const Call& c) {
  const std::string_view letters = c.text(0);
  const auto& kept =
      c.machine.cached(fmt::format("pattern {}", letters), [&] { return std::make_unique<KeptPattern>(letters); });
  return make_object<Formatter>(c.heap(), kept->pattern, locale_at(c, 1));
}

Value localized_formatter(const Call& c, Value date_style, Value time_style) {
  for (const Value style : c.arguments) enum_ordinal(style, format_style_class);
  const DateElement element = localized_element(date_style, time_style);
  return make_object<Formatter>(c.heap(), pattern_in_heap(c, {&element, 1}));
}

template <IsoPattern which>
constexpr Builtin iso_formatter(std::string_view signature) {
  return {signature, no_receiver, [](const Call&) {
            static const Formatter formatter = Formatter::of(which);
            return object_value(formatter);
          }};
}

const Formatter& this_formatter(const Call& c) { return c.object<Formatter>(0); }

template <class T>
Value formatter_with(const Call& c, T Formatter::*setting, const std::type_identity_t<T>& value) {
  Formatter changed = this_formatter(c);
  changed.*setting = value;
  return make_object<Formatter>(c.heap(), changed);
}

Value parsed_accessor(const Call& c) {
  return this_formatter(c).parse(c, c.text(1), [&](const ParsedDate& parsed) {
    const Value accessor = make_object<ParsedObject>(c.heap(), parsed);
    return c.size() > 2 ? queried(c, accessor, c[2]) : accessor;
  });
}

/// The answer of the first query that has one.
Value parsed_best(const Call& c) {
  const Values& queries = c.list(2).items;
  if (queries.size() < 2) throw illegal_argument("At least two queries must be specified");
  return this_formatter(c).parse(c, c.text(1), [&](const ParsedDate& parsed) {
    const Value accessor = make_object<ParsedObject>(c.heap(), parsed);
    for (const Value query : std::vector(queries.begin(), queries.end())) {
      try {
        return queried(c, accessor, query);
      } catch (const Error& error) {
        if (error.status != 400 || exception_class_of(error) == nullptr) throw;
      }
    }
    throw date_error("Unable to convert parsed text using any of the specified queries");
  });
}

Value unreadable(std::string_view text, std::string_view why) {
  const std::string_view shown = utf8::utf16_prefix(text, 64);
  fail(date_parse_error,
       fmt::format("Text '{}{}' could not be parsed{}", shown, shown.size() < text.size() ? "..." : "", why));
}

constexpr Builtin formatter_table[] = {
    iso_formatter<IsoPattern::basic_date>("DateTimeFormatter.BASIC_ISO_DATE"),
    iso_formatter<IsoPattern::date>("DateTimeFormatter.ISO_DATE"),
    iso_formatter<IsoPattern::date_time>("DateTimeFormatter.ISO_DATE_TIME"),
    iso_formatter<IsoPattern::instant>("DateTimeFormatter.ISO_INSTANT"),
    iso_formatter<IsoPattern::local_date>("DateTimeFormatter.ISO_LOCAL_DATE"),
    iso_formatter<IsoPattern::local_date_time>("DateTimeFormatter.ISO_LOCAL_DATE_TIME"),
    iso_formatter<IsoPattern::local_time>("DateTimeFormatter.ISO_LOCAL_TIME"),
    iso_formatter<IsoPattern::offset_date>("DateTimeFormatter.ISO_OFFSET_DATE"),
    iso_formatter<IsoPattern::offset_date_time>("DateTimeFormatter.ISO_OFFSET_DATE_TIME"),
    iso_formatter<IsoPattern::offset_time>("DateTimeFormatter.ISO_OFFSET_TIME"),
    iso_formatter<IsoPattern::ordinal_date>("DateTimeFormatter.ISO_ORDINAL_DATE"),
    iso_formatter<IsoPattern::time>("DateTimeFormatter.ISO_TIME"),
    iso_formatter<IsoPattern::week_date>("DateTimeFormatter.ISO_WEEK_DATE"),
    iso_formatter<IsoPattern::zoned_date_time>("DateTimeFormatter.ISO_ZONED_DATE_TIME"),
    iso_formatter<IsoPattern::rfc_1123>("DateTimeFormatter.RFC_1123_DATE_TIME"),
    {"DateTimeFormatter.ofPattern/1|DateTimeFormatter.ofPattern/2", no_receiver, formatter_of_pattern},
    {"DateTimeFormatter.ofLocalizedDate/1", no_receiver,
     [](const Call& c) { return localized_formatter(c, c[0], {}); }},
    {"DateTimeFormatter.ofLocalizedTime/1", no_receiver,
     [](const Call& c) { return localized_formatter(c, {}, c[0]); }},
    {"DateTimeFormatter.ofLocalizedDateTime/1|DateTimeFormatter.ofLocalizedDateTime/2", no_receiver,
     [](const Call& c) { return localized_formatter(c, c[0], c[c.size() - 1]); }},

    {"withLocale/1", "DateTimeFormatter",
     [](const Call& c) { return formatter_with(c, &Formatter::locale, &locale_at(c, 1)); }},
    {"withZone/1", "DateTimeFormatter",
     [](const Call& c) {
       return formatter_with(c, &Formatter::zone, c[1].is_null() ? std::nullopt : std::optional(zone_at(c, 1)));
     }},
    {"withResolverStyle/1", "DateTimeFormatter",
     [](const Call& c) {
       return formatter_with(c, &Formatter::resolver,
                             static_cast<ResolverStyle>(enum_ordinal(c[1], resolver_style_class)));
     }},
    {"getLocale/0", "DateTimeFormatter", [](const Call& c) { return object_value(*this_formatter(c).locale); }},
    {"getZone/0", "DateTimeFormatter",
     [](const Call& c) {
       const std::optional<TimeZone>& zone = this_formatter(c).zone;
       return zone ? zone_value(c, *zone) : Value();
     }},
    {"getResolverStyle/0", "DateTimeFormatter",
     [](const Call& c) {
       return enum_value<resolver_style_class>(static_cast<std::size_t>(this_formatter(c).resolver));
     }},

    {"format/1", "DateTimeFormatter", [](const Call& c) { return this_formatter(c).format(c, accessor_of(c[1])); },
     Type::string},
    {"format/1", "LocalDate LocalTime LocalDateTime ZonedDateTime OffsetDateTime OffsetTime Year YearMonth MonthDay",
     [](const Call& c) { return c.object<Formatter>(1).format(c, this_temporal(c).view()); }, Type::string},
    {"parse/1|parse/2", "DateTimeFormatter", parsed_accessor},
    {"parseBest/2", "DateTimeFormatter", parsed_best},

    {"isStandalone/0", "TextStyle",
     [](const Call& c) { return Value::of_bool(enum_ordinal(c[0], text_style_class) % 2 == 1); }, Type::boolean},
    {"asStandalone/0", "TextStyle",
     [](const Call& c) { return enum_value<text_style_class>(enum_ordinal(c[0], text_style_class) | 1); }},
    {"asNormal/0", "TextStyle",
     [](const Call& c) { return enum_value<text_style_class>(enum_ordinal(c[0], text_style_class) & ~1); }},
};

}  // namespace

Formatter Formatter::of(IsoPattern which) {
  Formatter formatter(iso_pattern(which));
  if (which < IsoPattern::rfc_1123) formatter.resolver = ResolverStyle::strict;
  return formatter;
}

Value Formatter::format(const Call& call, Temporal date) const {
  call.meter().spend(date_text_steps + 4 * pattern.size());
  if (zone && date.has(DateField::instant_seconds)) {
    date = TemporalObject::at_instant(TemporalKind::zoned, date.instant(), *zone).view();
  } else if (zone) {
    if (zone->is_fixed() && date.has(DateField::offset_seconds) &&
        date.get(DateField::offset_seconds) != zone->offset_at(0)) {
      throw date_error(
          "Unable to apply override zone '{}' because the temporal object being formatted has a different offset but "
          "does not represent an instant",
          zone->id());
    }
    date.zone = zone;
  }
  return call.heap().copy(print_date(pattern, date, date_locale(call, *locale)));
}

Value Formatter::parse(const Call& call, std::string_view text,
                       const std::function<Value(const ParsedDate&)>& take) const {
  call.meter().spend(date_text_steps + 16 * pattern.size());
  ParsedDate parsed;
  const DateScan scan = scan_date(pattern, text, date_locale(call, *locale), Tolerance::none, parsed);
  call.meter().spend(zone_trial_steps * scan.zones_tried);
  if (!scan.matched || scan.end < text.size()) {
    const std::size_t index = utf8::utf16_length(text.substr(0, scan.end));
    return unreadable(text, fmt::format("{} at index {}", scan.matched ? ", unparsed text found" : "", index));
  }
  if (!parsed.zone) parsed.zone = zone;
  try {
    parsed.resolve(resolver);
    return take(parsed);
  } catch (const Error& cause) {
    if (!is_date_field_error(cause)) throw;
    return unreadable(text, ": " + cause.reason);
  }
}

DatePattern pattern_in_heap(const Call& call, DatePattern pattern) {
  auto* const copy = static_cast<DateElement*>(call.heap().allocate(pattern.size_bytes(), alignof(DateElement)));
  call.meter().spend(pattern.size());
  std::uninitialized_copy(pattern.begin(), pattern.end(), copy);
  return {copy, pattern.size()};
}

DateElement localized_element(Value date_style, Value time_style) {
  if (date_style.is_null() && time_style.is_null())
    throw illegal_argument("Either the date or time style must be non-null");
  const auto number = [](Value style) { return style.is_null() ? -1 : enum_ordinal(style, format_style_class); };
  return {.kind = DateElement::Kind::localized, .least = number(date_style), .most = number(time_style)};
}

Package formatter_package() {
  return {{formatter_table, enum_builtins<text_style_class>(), enum_builtins<format_style_class>(),
           enum_builtins<resolver_style_class>()},
          {&Formatter::object_class, &ParsedObject::object_class, &text_style_class, &format_style_class,
           &resolver_style_class}};
}

}  // namespace troupe::painless
