// Writes the pattern of a `DecimalFormat`.

#include "search/script/library/numbers/decimal_format.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

std::string quoted_literal(std::string_view text) {
  std::string out;
  for (const char c : text) out.append(c == '\'' ? 2 : 1, c);
  const bool special = to_units(text).find_first_of(u"0#.,%‰;-¤") != std::u16string::npos;
  return special ? '\'' + out + '\'' : out;
}

std::string spelled_affix(std::string_view affix) {
  // In the order of their marks.
  constexpr std::string_view symbols[] = {"-", "%", "‰", "¤", "¤¤"};
  const auto is_mark = [](char c) { return c >= DecimalFormat::minus_mark && c <= DecimalFormat::currency_code_mark; };
  std::string out;
  for (;;) {
    const std::size_t mark = std::ranges::find_if(affix, is_mark) - affix.begin();
    out += quoted_literal(affix.substr(0, mark));
    if (mark == affix.size()) return out;
    out += symbols[affix[mark] - DecimalFormat::minus_mark];
    affix.remove_prefix(mark + 1);
  }
}

std::string spelled_digits(const DecimalFormat& format) {
  const std::int64_t whole = format.exponent_digits != 0
                                 ? format.integer_digits.most
                                 : std::int64_t{std::max(format.grouping_size, format.integer_digits.least)} + 1;
  const Digits zero;
  std::string out = zero.slice(0, whole);
  std::fill(out.begin(), out.end() - format.integer_digits.least, '#');
  if (format.groups && format.grouping_size != 0) {
    for (std::int64_t at = whole - format.grouping_size; at > 0; at -= format.grouping_size) out.insert(at, ",");
  }
  if (format.fraction_digits.most > 0 || format.always_shows_point) out += '.';
  out += zero.slice(0, format.fraction_digits.most);
  std::fill(out.end() - (format.fraction_digits.most - format.fraction_digits.least), out.end(), '#');
  return format.exponent_digits == 0 ? out : out + 'E' + zero.slice(0, format.exponent_digits);
}

}  // namespace

std::string DecimalFormat::pattern() const {
  const std::string digits = spelled_digits(*this);
  std::string out = spelled_affix(positive_prefix) + digits + spelled_affix(positive_suffix);
  if (negative_suffix == positive_suffix && negative_prefix == minus_mark + std::string(positive_prefix)) return out;
  return out + ';' + spelled_affix(negative_prefix) + digits + spelled_affix(negative_suffix);
}

}  // namespace troupe::painless
