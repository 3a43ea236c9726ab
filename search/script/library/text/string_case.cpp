// Upper and lower case of a `String`.

#include <absl/strings/ascii.h>
#include <unicode/unistr.h>

#include "base/utf8.hpp"
#include "base/wtf8.hpp"
#include "index/patterns/letter_case.hpp"
#include "search/script/library/text/strings.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

std::string recased(std::string_view text, bool upper, const Locale& locale, Meter& meter) {
  meter.spend(text.size());
  // Java knows the rules of these languages only, and ICU of more.
  const bool own_rules = locale.language == "tr" || locale.language == "az" || locale.language == "lt";
  if (!own_rules && utf8::is_ascii(text)) {
    return upper ? absl::AsciiStrToUpper({text.data(), text.size()})
                 : absl::AsciiStrToLower({text.data(), text.size()});
  }
  const std::u16string given = to_units(text);
  icu::UnicodeString units(given.data(), static_cast<std::int32_t>(given.size()));
  const icu::Locale rules = own_rules ? locale.to_icu() : icu::Locale::getRoot();
  upper ? units.toUpper(rules) : units.toLower(rules);
  return from_units({units.getBuffer(), static_cast<std::size_t>(units.length())});
}

template <bool upper>
Value change_case(const Call& c) {
  return c.heap().copy(recased(c.text(0), upper, c.size() > 1 ? c.object<Locale>(1) : Locale::standard(), c.meter()));
}

bool is_latin1(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte <= 0xC3; });
}

/// Character by character, so that "ß" is not "SS".
int compare_caseless(std::string_view a, std::string_view b, Meter& meter) {
  for (std::size_t i = 0, j = 0; i < a.size() && j < b.size();) {
    meter.spend();
    UChar32 left = wtf8::next(a, i);
    UChar32 right = wtf8::next(b, j);
    // Against a text in Latin-1, Java compares units.
    if (!U_IS_BMP(left) && right <= 0xFF && is_latin1(b)) left = U16_LEAD(left);
    if (!U_IS_BMP(right) && left <= 0xFF && is_latin1(a)) right = U16_LEAD(right);
    if (left != right && folded_case(left) != folded_case(right)) return folded_case(left) - folded_case(right);
  }
  return static_cast<int>(unit_count(a) - unit_count(b));
}

Value region_matches(const Call& c) {
  // Whether to ignore case may come first.
  const std::size_t first = c.size() - 4;
  const bool caseless = first > 1 && convert(c[1], Type::boolean).bits != 0;
  const std::int64_t length = c.integer(first + 3);
  const auto region = [&](std::string_view text, std::int64_t start) -> std::optional<std::string_view> {
    if (start < 0 || std::cmp_greater(start + length, unit_count(text))) return std::nullopt;
    return length <= 0 ? "" : unit_slice(c, text, start, start + length).text();
  };
  const auto a = region(c.text(0), c.integer(first));
  const auto b = region(c.text(first + 1), c.integer(first + 2));
  return Value::of_bool(a && b && (caseless ? compare_caseless(*a, *b, c.meter()) == 0 : a == b));
}

constexpr Builtin string_case_table[] = {
    {"toLowerCase/0|toLowerCase/1", string_receiver, change_case<false>, Type::string},
    {"toUpperCase/0|toUpperCase/1", string_receiver, change_case<true>, Type::string},
    {"equalsIgnoreCase/1", string_receiver,
     [](const Call& c) {
       return Value::of_bool(!c[1].is_null() && compare_caseless(c.text(0), c.text(1), c.meter()) == 0);
     },
     Type::boolean},
    {"compareToIgnoreCase/1", string_receiver,
     [](const Call& c) { return Value::of_int(compare_caseless(c.text(0), c.text(1), c.meter())); }, Type::int32},
    {"regionMatches/4|regionMatches/5", string_receiver, region_matches, Type::boolean},
};

}  // namespace

std::span<const Builtin> string_case_builtins() { return string_case_table; }

std::string lower_case(std::string_view text, const Locale& locale, Meter& meter) {
  return recased(text, false, locale, meter);
}

std::string upper_case(std::string_view text, const Locale& locale, Meter& meter) {
  return recased(text, true, locale, meter);
}

}  // namespace troupe::painless
