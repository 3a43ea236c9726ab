#include "search/script/library/numbers/number_syntax.hpp"

#include <absl/strings/ascii.h>
#include <re2/re2.h>
#include <unicode/uchar.h>

#include <cmath>
#include <cstdlib>

#include "base/number_text.hpp"
#include "base/wtf8.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

std::uint64_t signed_digits(std::string_view whole, std::string_view digits, bool negative, int radix,
                            std::int64_t least, std::uint64_t most) {
  const std::uint64_t limit = negative ? -static_cast<std::uint64_t>(least) : most;
  if (digits.empty() || (negative && least == 0)) fail_number(whole, radix);
  std::uint64_t magnitude = 0;
  while (!digits.empty()) {
    const int digit = take_digit(digits, radix);
    if (digit < 0 || magnitude > (limit - digit) / radix) fail_number(whole, radix);
    magnitude = magnitude * radix + digit;
  }
  return negative ? -magnitude : magnitude;
}

}  // namespace

void fail_number(std::string_view text, int radix) {
  const std::string under = radix == 10 ? "" : fmt::format(" under radix {}", radix);
  fail(number_format_error, fmt::format("For input string: \"{}\"{}", text, under));
}

std::string_view number_text(const Call& c, std::size_t index) {
  if (c[index].is_null()) fail(number_format_error, "Cannot parse null string");
  c.meter().spend(c[index].size);
  return c.text(index);
}

int take_digit(std::string_view& text, int radix) {
  if (text.empty()) return -1;
  std::size_t size = 0;
  const UChar32 code = wtf8::next(text, size);
  const bool common = code >= '0' && code <= '9' && code - '0' < radix;
  // Java reads by UTF-16 units.
  const int digit = common ? code - '0' : code > 0xFFFF ? -1 : u_digit(code, static_cast<std::int8_t>(radix));
  if (digit >= 0) text.remove_prefix(size);
  return digit;
}

bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::uint64_t parse_integer(std::string_view text, int radix, std::int64_t least, std::uint64_t most) {
  if (!is_radix(radix)) fail(number_format_error, fmt::format("radix {} out of range", radix));
  std::string_view digits = text;
  const bool negative = take_sign(digits);
  return signed_digits(text, digits, negative, radix, least, most);
}

std::uint64_t decode_integer(std::string_view text, std::int64_t least, std::uint64_t most) {
  std::string_view digits = text;
  const bool negative = take_sign(digits);
  const std::size_t prefix = digits.starts_with("0x") || digits.starts_with("0X") ? 2 : digits.starts_with('#') ? 1 : 0;
  const int radix = prefix != 0 ? 16 : digits.starts_with('0') ? 8 : 10;
  return signed_digits(text, digits.substr(prefix), negative, radix, least, most);
}

template <class T>
T parse_real(std::string_view text) {
  text = trimmed(text);
  if (text.empty()) fail(number_format_error, "empty String");
  if (absl::ascii_isdigit(text.back())) {
    if (const std::optional<T> usual = parse_number<T>(text)) return *usual;
  }
  static const RE2 form(R"([+-]?(NaN|Infinity|((\d+\.?\d*|\.\d+)([eE][+-]?\d+)?)"
                        R"(|0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)[pP][+-]?\d+)[fFdD]?))");
  const std::string whole(text);
  if (!RE2::FullMatch(whole, form)) fail_number(text);
  if constexpr (std::is_same_v<T, float>) return std::strtof(whole.c_str(), nullptr);
  return static_cast<T>(std::strtod(whole.c_str(), nullptr));
}

template <class T>
std::string hex_text(T value) {
  using Limits = std::numeric_limits<T>;
  if (!std::isfinite(value)) return java_text(value);
  const int exponent = value == 0 ? 0 : std::max(std::ilogb(value), Limits::min_exponent - 1);
  const auto bits = static_cast<std::uint64_t>(std::ldexp(std::fabs(double{value}), 52 - exponent));
  std::string digits = fmt::format("{:014x}", bits);
  while (digits.size() > 2 && digits.back() == '0') digits.pop_back();
  return fmt::format("{}0x{}.{}p{}", std::signbit(value) ? "-" : "", digits[0], digits.substr(1), exponent);
}

template float parse_real(std::string_view);
template double parse_real(std::string_view);
template std::string hex_text(float);
template std::string hex_text(double);

}  // namespace troupe::painless
