// `Character`.

#include <unicode/uchar.h>
#include <unicode/uniset.h>

#include "index/patterns/properties.hpp"
#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

using std::int32_t;

template <std::size_t size>
struct PropertyName {
  constexpr PropertyName(const char (&name)[size]) {
    std::copy_n(name, size, letters);
  }  // NOLINT(google-explicit-constructor)
  char letters[size]{};
};

/// A test for what patterns call `\p{name}`.
template <PropertyName name>
constexpr Builtin has_property(std::string_view signature) {
  return plain(signature, [](int32_t code) {
    static const icu::UnicodeSet members = regex::property_set(name.letters, 0).value_or(icu::UnicodeSet());
    return code >= 0 && members.contains(code) != 0;
  });
}

/// Java's numbers are ICU's, but for a gap at 17.
constexpr std::int8_t java_category(int category) {
  return static_cast<std::int8_t>(category > U_FORMAT_CHAR ? category + 1 : category);
}

template <UCharCategory category>
constexpr Builtin category_constant(std::string_view signature) {
  return constant<java_category(category)>(signature);
}

std::int8_t directionality(int32_t code) {
  // By ICU's numbers.
  constexpr std::int8_t in_java[] = {0, 1, 3, 4, 5, 6, 7, 10, 11, 12, 13, 14, 15, 2, 16, 17, 18, 8, 9, 21, 19, 20, 22};
  const std::size_t direction = u_charDirection(code);
  return u_charType(code) == U_UNASSIGNED || direction >= std::size(in_java) ? std::int8_t{-1} : in_java[direction];
}

int32_t numeric_value(int32_t code) {
  if (const int32_t digit = u_digit(code, 36); digit >= 0) return digit;
  const double value = u_getNumericValue(code);
  if (value == U_NO_NUMERIC_VALUE ||
      (u_charType(code) == U_OTHER_LETTER && u_hasBinaryProperty(code, UCHAR_UNIFIED_IDEOGRAPH) != 0)) {
    return -1;
  }
  return value >= 0 && value <= INT32_MAX && value == std::floor(value) ? static_cast<int32_t>(value) : -2;
}

Value code_point_characters(const Call& c) {
  const Value array = make_array(c.heap(), Type::character);
  for (const char16_t unit : code_point_units(c.integer(0))) array.as<List>().items.push_back(primitive_value(unit));
  return array;
}

Value store_code_point(const Call& c) {
  const std::u16string units = code_point_units(c.integer(0));
  List& array = array_of(c, 1, Type::character);
  for (std::int64_t i = std::ssize(units); i-- > 0;) array.replace(c.integer(2) + i, primitive_value(units[i]));
  return Value::of_int(std::ssize(units));
}

constexpr Builtin character_table[] = {
    has_property<"javaAlphabetic">("isAlphabetic/1"),
    has_property<"javaDefined">("isDefined/1"),
    has_property<"javaDigit">("isDigit/1"),
    has_property<"javaIdentifierIgnorable">("isIdentifierIgnorable/1"),
    has_property<"javaIdeographic">("isIdeographic/1"),
    has_property<"javaISOControl">("isISOControl/1"),
    has_property<"javaJavaIdentifierPart">("isJavaIdentifierPart/1"),
    has_property<"javaJavaIdentifierStart">("isJavaIdentifierStart/1"),
    has_property<"javaLetter">("isLetter/1"),
    has_property<"javaLetterOrDigit">("isLetterOrDigit/1"),
    has_property<"javaLowerCase">("isLowerCase/1"),
    has_property<"javaMirrored">("isMirrored/1"),
    has_property<"javaSpaceChar">("isSpaceChar/1"),
    has_property<"javaTitleCase">("isTitleCase/1"),
    has_property<"javaUnicodeIdentifierPart">("isUnicodeIdentifierPart/1"),
    has_property<"javaUnicodeIdentifierStart">("isUnicodeIdentifierStart/1"),
    has_property<"javaUpperCase">("isUpperCase/1"),
    has_property<"javaWhitespace">("isWhitespace/1"),
    plain("getDirectionality/1", [](int32_t code) { return directionality(code); }),
    plain("getType/1", [](int32_t code) -> int32_t { return java_category(u_charType(code)); }),

    plain("toLowerCase/1", [](char16_t unit) { return static_cast<char16_t>(u_tolower(unit)); }),
    plain("toUpperCase/1", [](char16_t unit) { return static_cast<char16_t>(u_toupper(unit)); }),
    plain("toTitleCase/1", [](char16_t unit) { return static_cast<char16_t>(u_totitle(unit)); }),
    plain("digit/2",
          [](int32_t code, int32_t radix) {
            return is_radix(radix) ? u_digit(code, static_cast<std::int8_t>(radix)) : -1;
          }),
    plain("forDigit/2",
          [](int32_t digit, int32_t radix) {
            return static_cast<char16_t>(is_radix(radix) ? u_forDigit(digit, static_cast<std::int8_t>(radix)) : 0);
          }),
    plain("getNumericValue/1", [](int32_t code) { return numeric_value(code); }),

    plain("charCount/1", [](int32_t code) { return code > 0xFFFF ? 2 : 1; }),
    plain("isValidCodePoint/1", [](int32_t code) { return code >= 0 && code <= UCHAR_MAX_VALUE; }),
    plain("isBmpCodePoint/1", [](int32_t code) { return code >= 0 && code <= 0xFFFF; }),
    plain("isSupplementaryCodePoint/1", [](int32_t code) { return code > 0xFFFF && code <= UCHAR_MAX_VALUE; }),
    plain("isSurrogate/1", [](char16_t unit) { return U16_IS_SURROGATE(unit); }),
    plain("isHighSurrogate/1", [](char16_t unit) { return U16_IS_LEAD(unit); }),
    plain("isSurrogatePair/2", [](char16_t high, char16_t low) { return U16_IS_LEAD(high) && U16_IS_TRAIL(low); }),
    plain("highSurrogate/1", [](int32_t code) { return U16_LEAD(code); }),
    plain("lowSurrogate/1", [](int32_t code) { return U16_TRAIL(code); }),
    plain("toCodePoint/2", [](char16_t high, char16_t low) -> int32_t { return U16_GET_SUPPLEMENTARY(high, low); }),
    {"toChars/1", no_receiver, code_point_characters},
    {"toChars/3", no_receiver, store_code_point, Type::int32},

    boxed(plain("valueOf/1", [](char16_t unit) { return unit; })),
    hashing<char16_t>("hashCode/1"),
    plain("compare/2", [](char16_t a, char16_t b) { return a - b; }),
    plain("toString/1",
          [](char16_t unit) {
            return from_units({&unit, 1});
          }),
    plain("reverseBytes/1", [](char16_t unit) { return static_cast<char16_t>(unit << 8 | unit >> 8); }),

    constant<2>("BYTES"),
    constant<16>("SIZE"),
    constant<2>("MIN_RADIX"),
    constant<36>("MAX_RADIX"),
    constant<0>("MIN_CODE_POINT"),
    constant<0x10000>("MIN_SUPPLEMENTARY_CODE_POINT"),
    constant<UCHAR_MAX_VALUE>("MAX_CODE_POINT"),
    constant<char16_t{0}>("MIN_VALUE"),
    constant<char16_t{0xFFFF}>("MAX_VALUE"),
    constant<char16_t{0xD800}>("MIN_SURROGATE"),
    constant<char16_t{0xD800}>("MIN_HIGH_SURROGATE"),
    constant<char16_t{0xDBFF}>("MAX_HIGH_SURROGATE"),
    constant<char16_t{0xDC00}>("MIN_LOW_SURROGATE"),
    constant<char16_t{0xDFFF}>("MAX_LOW_SURROGATE"),
    constant<char16_t{0xDFFF}>("MAX_SURROGATE"),
    category_constant<U_UNASSIGNED>("UNASSIGNED"),
    category_constant<U_UPPERCASE_LETTER>("UPPERCASE_LETTER"),
    category_constant<U_LOWERCASE_LETTER>("LOWERCASE_LETTER"),
    category_constant<U_TITLECASE_LETTER>("TITLECASE_LETTER"),
    category_constant<U_MODIFIER_LETTER>("MODIFIER_LETTER"),
    category_constant<U_OTHER_LETTER>("OTHER_LETTER"),
    category_constant<U_NON_SPACING_MARK>("NON_SPACING_MARK"),
    category_constant<U_ENCLOSING_MARK>("ENCLOSING_MARK"),
    category_constant<U_COMBINING_SPACING_MARK>("COMBINING_SPACING_MARK"),
    category_constant<U_DECIMAL_DIGIT_NUMBER>("DECIMAL_DIGIT_NUMBER"),
    category_constant<U_LETTER_NUMBER>("LETTER_NUMBER"),
    category_constant<U_OTHER_NUMBER>("OTHER_NUMBER"),
    category_constant<U_SPACE_SEPARATOR>("SPACE_SEPARATOR"),
    category_constant<U_LINE_SEPARATOR>("LINE_SEPARATOR"),
    category_constant<U_PARAGRAPH_SEPARATOR>("PARAGRAPH_SEPARATOR"),
    category_constant<U_CONTROL_CHAR>("CONTROL"),
    category_constant<U_FORMAT_CHAR>("FORMAT"),
    category_constant<U_PRIVATE_USE_CHAR>("PRIVATE_USE"),
    category_constant<U_SURROGATE>("SURROGATE"),
    category_constant<U_DASH_PUNCTUATION>("DASH_PUNCTUATION"),
    category_constant<U_START_PUNCTUATION>("START_PUNCTUATION"),
    category_constant<U_END_PUNCTUATION>("END_PUNCTUATION"),
    category_constant<U_CONNECTOR_PUNCTUATION>("CONNECTOR_PUNCTUATION"),
    category_constant<U_OTHER_PUNCTUATION>("OTHER_PUNCTUATION"),
    category_constant<U_MATH_SYMBOL>("MATH_SYMBOL"),
    category_constant<U_CURRENCY_SYMBOL>("CURRENCY_SYMBOL"),
    category_constant<U_MODIFIER_SYMBOL>("MODIFIER_SYMBOL"),
    category_constant<U_OTHER_SYMBOL>("OTHER_SYMBOL"),
    category_constant<U_INITIAL_PUNCTUATION>("INITIAL_QUOTE_PUNCTUATION"),
    category_constant<U_FINAL_PUNCTUATION>("FINAL_QUOTE_PUNCTUATION"),
    constant<std::int8_t{-1}>("DIRECTIONALITY_UNDEFINED"),
    constant<std::int8_t{0}>("DIRECTIONALITY_LEFT_TO_RIGHT"),
    constant<std::int8_t{1}>("DIRECTIONALITY_RIGHT_TO_LEFT"),
    constant<std::int8_t{2}>("DIRECTIONALITY_RIGHT_TO_LEFT_ARABIC"),
    constant<std::int8_t{3}>("DIRECTIONALITY_EUROPEAN_NUMBER"),
    constant<std::int8_t{4}>("DIRECTIONALITY_EUROPEAN_NUMBER_SEPARATOR"),
    constant<std::int8_t{5}>("DIRECTIONALITY_EUROPEAN_NUMBER_TERMINATOR"),
    constant<std::int8_t{6}>("DIRECTIONALITY_ARABIC_NUMBER"),
    constant<std::int8_t{7}>("DIRECTIONALITY_COMMON_NUMBER_SEPARATOR"),
    constant<std::int8_t{8}>("DIRECTIONALITY_NONSPACING_MARK"),
    constant<std::int8_t{9}>("DIRECTIONALITY_BOUNDARY_NEUTRAL"),
    constant<std::int8_t{10}>("DIRECTIONALITY_PARAGRAPH_SEPARATOR"),
    constant<std::int8_t{11}>("DIRECTIONALITY_SEGMENT_SEPARATOR"),
    constant<std::int8_t{12}>("DIRECTIONALITY_WHITESPACE"),
    constant<std::int8_t{13}>("DIRECTIONALITY_OTHER_NEUTRALS"),
    constant<std::int8_t{14}>("DIRECTIONALITY_LEFT_TO_RIGHT_EMBEDDING"),
    constant<std::int8_t{15}>("DIRECTIONALITY_LEFT_TO_RIGHT_OVERRIDE"),
    constant<std::int8_t{16}>("DIRECTIONALITY_RIGHT_TO_LEFT_EMBEDDING"),
    constant<std::int8_t{17}>("DIRECTIONALITY_RIGHT_TO_LEFT_OVERRIDE"),
    constant<std::int8_t{18}>("DIRECTIONALITY_POP_DIRECTIONAL_FORMAT"),
};

constexpr Builtin character_methods[] = {plain(
    "charValue/0", [](char16_t unit) { return unit; }, types(Type::character))};

}  // namespace

std::span<const Builtin> character_builtins() {
  static const StaticMembers members({{"Character.", character_table}, {"", character_methods}});
  return members.table;
}

std::u16string code_point_units(int32_t code) {
  if (code < 0 || code > UCHAR_MAX_VALUE) {
    throw illegal_argument("Not a valid Unicode code point: 0x{:X}", static_cast<std::uint32_t>(code));
  }
  if (U_IS_BMP(code)) return {static_cast<char16_t>(code)};
  return {U16_LEAD(code), U16_TRAIL(code)};
}

}  // namespace troupe::painless
