// `DateTimeFormatterBuilder`.

#include "base/time/date_pattern_builder.hpp"
#include "search/script/library/time/formatter.hpp"
#include "search/script/library/time/temporal_arithmetic.hpp"

namespace troupe::painless {
namespace {

constexpr EnumClass sign_style_class{{"java.time.format.SignStyle", "Enum Comparable"},
                                     "NORMAL ALWAYS NEVER NOT_NEGATIVE EXCEEDS_PAD"};

class FormatterBuilder final : public Object {
 public:
  static constexpr std::string_view java_name = "java.time.format.DateTimeFormatterBuilder";
  static constexpr ObjectClass object_class{java_name, ""};

  explicit FormatterBuilder(Heap& heap) : builder(&heap) {}

  const ObjectClass& java_class() const override { return object_class; }

  DatePatternBuilder builder;
};

using PatternChange = void(const Call&, DatePatternBuilder&);

/// A method that returns its receiver.
template <PatternChange* change>
constexpr Builtin chained(std::string_view signature) {
  return {signature, "DateTimeFormatterBuilder", [](const Call& c) {
            change(c, c.object<FormatterBuilder>(0).builder);
            return c[0];
          }};
}

template <DateElement::Kind kind>
void append_plain(const Call& /*call*/, DatePatternBuilder& builder) {
  builder.add({.kind = kind});
}

/// For the field in the first argument.
DateElement field_element(const Call& c, DateElement::Kind kind) {
  const RuledField ruled = field_at(c, 1);
  return {.kind = kind,
          .field = ruled.field,
          .weeks = ruled.field >= DateField::day_in_week ? std::optional(ruled.weeks) : std::nullopt};
}

/// The same, with the widths in the next one or two arguments.
DateElement element_of_widths(const Call& c, DateElement::Kind kind, int least, int most) {
  DateElement element = field_element(c, kind);
  element.least = c.integer(2);
  element.most = c.integer(c.size() > 3 ? 3 : 2);
  element.sign = SignStyle::not_negative;
  if (element.least < least || element.most < std::max(element.least, 1) || element.most > most) {
    throw illegal_argument("The widths must be from {} to {} inclusive, and in order, but were {} and {}", least, most,
                           element.least, element.most);
  }
  return element;
}

void append_value(const Call& c, DatePatternBuilder& builder) {
  constexpr auto kind = DateElement::Kind::number;
  DateElement element = c.size() > 2 ? element_of_widths(c, kind, 1, 19) : field_element(c, kind);
  if (c.size() > 4) element.sign = static_cast<SignStyle>(enum_ordinal(c[4], sign_style_class));
  builder.add(element);
}

void append_reduced(const Call& c, DatePatternBuilder& builder) {
  DateElement element = element_of_widths(c, DateElement::Kind::reduced, 1, 10);
  element.value = c.integer(4);
  if (!field_range(element.field).contains(element.value))
    throw illegal_argument("The base value must be within the range of the field");
  builder.add(element);
}

void append_fraction(const Call& c, DatePatternBuilder& builder) {
  DateElement element = element_of_widths(c, DateElement::Kind::fraction, 0, 9);
  if (const ValueRange& range = field_range(element.field); range != ValueRange::of(range.min, range.max)) {
    throw illegal_argument("Field must have a fixed set of values: {}", field_name(element.field));
  }
  if (convert(c[4], Type::boolean).bits != 0) element.text = ".";
  builder.add(element);
}

void append_name(const Call& c, DatePatternBuilder& builder) {
  DateElement element = field_element(c, DateElement::Kind::name);
  element.style = c.size() > 2 ? text_style_at(c, 2) : TextStyle::full;
  builder.add(element);
}

void append_instant(const Call& c, DatePatternBuilder& builder) {
  const int digits = c.size() > 1 ? c.integer(1) : -1;
  if (digits < -1 || digits > 9)
    throw illegal_argument("The fractional digits must be from -1 to 9 inclusive but was {}", digits);
  builder.add({.kind = DateElement::Kind::instant,
               .least = std::max(digits, 0),
               .most = digits < 0 ? 9 : digits,
               .value = c.size() > 1 ? 1 : 3});
}

void append_gmt_offset(const Call& c, DatePatternBuilder& builder) {
  const TextStyle style = text_style_at(c, 1);
  if (style != TextStyle::full && style != TextStyle::brief)
    throw illegal_argument("Style must be either full or short");
  builder.letters(style == TextStyle::full ? "OOOO" : "O");
}

void append_default(const Call& c, DatePatternBuilder& builder) {
  DateElement element = field_element(c, DateElement::Kind::default_value);
  element.value = c.wide(2);
  builder.add(element);
}

/// A copy, as the argument may be a `StringBuilder`.
std::string_view kept_text(const Call& c, std::size_t index) { return c.heap().copy(c.text(index)).text(); }

void append_pattern(const Call& c, DatePatternBuilder& builder) { builder.letters(kept_text(c, 1)); }
void append_literal(const Call& c, DatePatternBuilder& builder) { builder.literal(kept_text(c, 1)); }
void append_formatter(const Call& c, DatePatternBuilder& builder) { builder.add(c.object<Formatter>(1).pattern); }
void append_optional(const Call& c, DatePatternBuilder& builder) {
  const DatePattern pattern = c.object<Formatter>(1).pattern;
  builder.begin_optional().add(pattern).end_optional();
}
void append_shaped_offset(const Call& c, DatePatternBuilder& builder) { builder.offset(c.text(1), kept_text(c, 2)); }
void append_offset_id(const Call& /*call*/, DatePatternBuilder& builder) { builder.offset("+HH:MM:ss", "Z"); }
void append_localized(const Call& c, DatePatternBuilder& builder) { builder.add(localized_element(c[1], c[2])); }
void append_zone_name(const Call& c, DatePatternBuilder& builder) {
  builder.add({.kind = DateElement::Kind::zone_name, .style = text_style_at(c, 1)});
}
void start_optional(const Call& /*call*/, DatePatternBuilder& builder) { builder.begin_optional(); }
void end_optional(const Call& /*call*/, DatePatternBuilder& builder) { builder.end_optional(); }
void pad_next(const Call& c, DatePatternBuilder& builder) {
  builder.pad_next(c.integer(1),
                   c.size() > 2 ? c.heap().copy(to_text(convert(c[2], Type::character), c.meter())).text() : " ");
}

Value built_formatter(const Call& c) {
  return make_object<Formatter>(c.heap(), pattern_in_heap(c, c.object<FormatterBuilder>(0).builder.finish()),
                                locale_at(c, 1));
}

constexpr Builtin formatter_builder_table[] = {
    {"new DateTimeFormatterBuilder/0", no_receiver,
     [](const Call& c) { return make_object<FormatterBuilder>(c.heap(), c.heap()); }},
    {"toFormatter/0|toFormatter/1", "DateTimeFormatterBuilder", built_formatter},
    chained<append_formatter>("append/1"),
    chained<append_optional>("appendOptional/1"),
    chained<append_pattern>("appendPattern/1"),
    chained<append_literal>("appendLiteral/1"),
    chained<append_localized>("appendLocalized/2"),
    chained<append_value>("appendValue/1|appendValue/2|appendValue/4"),
    chained<append_reduced>("appendValueReduced/4"),
    chained<append_fraction>("appendFraction/4"),
    chained<append_name>("appendText/1|appendText/2"),
    chained<append_instant>("appendInstant/0|appendInstant/1"),
    chained<append_shaped_offset>("appendOffset/2"),
    chained<append_offset_id>("appendOffsetId/0"),
    chained<append_gmt_offset>("appendLocalizedOffset/1"),
    chained<append_zone_name>("appendZoneText/1"),
    chained<append_plain<DateElement::Kind::zone_id>>("appendZoneId/0"),
    chained<append_plain<DateElement::Kind::region_id>>("appendZoneRegionId/0"),
    chained<append_plain<DateElement::Kind::zone_or_offset>>("appendZoneOrOffsetId/0"),
    chained<start_optional>("optionalStart/0"),
    chained<end_optional>("optionalEnd/0"),
    chained<pad_next>("padNext/1|padNext/2"),
    chained<append_default>("parseDefaulting/2"),
    chained<append_plain<DateElement::Kind::case_sensitive>>("parseCaseSensitive/0"),
    chained<append_plain<DateElement::Kind::case_insensitive>>("parseCaseInsensitive/0"),
    chained<append_plain<DateElement::Kind::strict>>("parseStrict/0"),
    chained<append_plain<DateElement::Kind::lenient>>("parseLenient/0"),
};

}  // namespace

Package formatter_builder_package() {
  return {{formatter_builder_table, enum_builtins<sign_style_class>()},
          {&FormatterBuilder::object_class, &sign_style_class}};
}

}  // namespace troupe::painless
