// The conversions d, o, x, e, f, g and a of `String.format`.

#include <absl/strings/ascii.h>

#include <cmath>

#include "base/number_text.hpp"
#include "base/wtf8.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/numbers/decimal_format.hpp"
#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/text/format_specifier.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

class NumberFormatter {
 public:
  NumberFormatter(const FormatSpecifier& specifier, const Locale& locale, Machine& machine)
      : specifier_(specifier), symbols_(NumberCustoms::of(locale, machine).symbols) {
    if (specifier.has(','))
      group_size_ = DecimalFormat::of(DecimalFormat::Style::number, locale, machine).grouping_size;
  }

  /// The sign, then `radix`, the zeros that the width asks for, and `digits`.
  std::string finish(bool negative, std::string_view radix, std::string_view digits, bool pads = true) const {
    const bool bracketed = negative && specifier_.has('(');
    std::string out = bracketed ? "(" : negative ? "-" : specifier_.has('+') ? "+" : specifier_.has(' ') ? " " : "";
    out += radix;
    const std::size_t size = out.size() + unit_count(digits) + (bracketed ? 1 : 0);
    if (pads && specifier_.has('0') && std::cmp_less(size, specifier_.width)) {
      const std::string zeros(specifier_.width - size, '0');
      out += std::string_view("oxa").find(specifier_.conversion) == std::string_view::npos ? symbols_.localized(zeros)
                                                                                           : zeros;
    }
    out.append(digits).append(bracketed ? ")" : "");
    if (specifier_.upper) absl::AsciiStrToUpper(&out);
    return out;
  }

  std::string whole(std::string_view digits) const {
    return symbols_.localized(digits, group_size_, symbols_.grouping);
  }

  /// For `%g`, Java compares a `BigDecimal` with the bounds before it has rounded it.
  std::string decimal(Digits number, bool is_big) const {
    const std::int64_t precision = specifier_.precision.value_or(6);
    if (specifier_.conversion == 'f') return fixed(std::move(number), precision);
    if (specifier_.conversion == 'e') return scientific(std::move(number), precision);
    const std::int64_t significant = std::max<std::int64_t>(precision, 1);
    Digits rounded = number;
    rounded.round(significant, Rounding::half_up);
    const std::int64_t point = number.is_zero() ? 1 : is_big ? number.point : rounded.point;
    return point > -4 && point <= significant ? fixed(rounded, significant - point)
                                              : scientific(rounded, significant - 1);
  }

 private:
  std::string fixed(Digits number, std::int64_t places) const {
    number.round(number.point + places, Rounding::half_up);
    return whole(number.slice(std::min<std::int64_t>(0, number.point - 1), number.point)) +
           fraction(number.slice(number.point, number.point + places));
  }

  std::string scientific(Digits number, std::int64_t places) const {
    number.round(1 + places, Rounding::half_up);
    const std::int64_t exponent = number.is_zero() ? 0 : number.point - 1;
    return whole(number.slice(0, 1)) + fraction(number.slice(1, 1 + places)) + (exponent < 0 ? "e-" : "e+") +
           symbols_.localized(fmt::format("{:02}", std::abs(exponent)));
  }

  std::string fraction(std::string_view digits) const {
    std::string out;
    if (!digits.empty() || specifier_.has('#')) wtf8::append(out, symbols_.decimal);
    return out + symbols_.localized(digits);
  }

  const FormatSpecifier& specifier_;
  const NumberSymbols& symbols_;
  std::size_t group_size_ = 0;
};

/// Without the sign and the "0x".
std::string hexadecimal(double size, std::optional<std::int32_t> precision) {
  constexpr int all_places = 13;
  const int places = std::max(1, precision.value_or(all_places));
  check_text_size(places);
  std::string text = hex_text(size).substr(2);
  if (size != 0 && places < all_places) {
    int exponent = std::ilogb(size);
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(size, 4 * places - exponent)), -4 * places);
    exponent += std::ilogb(rounded);
    text = hex_text(rounded < 2 ? rounded : 1).substr(2);
    text.replace(text.find('p') + 1, std::string::npos, std::to_string(exponent));
  }
  const std::size_t end = text.find('p');
  if (precision && std::cmp_less(end - 2, places)) text.insert(end, places - (end - 2), '0');
  return text;
}

}  // namespace

std::string format_integer(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine) {
  const auto* big = object_if<BigNumber>(value);
  if (big != nullptr ? !big->is_integer() : !is_integral(value.type) || value.type == Type::character)
    specifier.refuse(value);
  const int radix = specifier.conversion == 'd' ? 10 : specifier.conversion == 'o' ? 8 : 16;
  std::string text;
  if (big != nullptr) {
    text = big_integer_text(value, radix, machine.meter);
  } else if (radix == 10) {
    text = std::to_string(value.bits);
  } else {
    specifier.refuse_flags("( +");
    const int width = value.type == Type::int8    ? 8
                      : value.type == Type::int16 ? 16
                      : value.type == Type::int32 ? 32
                                                  : 64;
    const std::uint64_t bits = value.bits & UINT64_MAX >> (64 - width);
    text = radix == 8 ? fmt::format("{:o}", bits) : fmt::format("{:x}", bits);
  }
  std::string_view digits = text;
  const bool negative = take_sign(digits);
  const NumberFormatter formatter(specifier, locale, machine);
  if (radix == 10) return formatter.finish(negative, "", formatter.whole(digits));
  return formatter.finish(negative, !specifier.has('#') ? "" : radix == 8 ? "0" : "0x", digits);
}

std::string format_real(const FormatSpecifier& specifier, Value value, const Locale& locale, Machine& machine) {
  const auto* big = object_if<BigNumber>(value);
  if (big != nullptr ? big->is_integer() || specifier.conversion == 'a' : !is_real(value.type)) specifier.refuse(value);
  const NumberFormatter formatter(specifier, locale, machine);
  if (big == nullptr) {
    const bool negative = std::signbit(value.real());
    if (std::isnan(value.real())) return specifier.upper ? "NAN" : "NaN";
    if (std::isinf(value.real())) return formatter.finish(negative, "", "Infinity", false);
    if (specifier.conversion == 'a')
      return formatter.finish(negative, "0x", hexadecimal(std::fabs(value.real()), specifier.precision));
  }
  // As in Java, what is rounded is the shortest decimal that stands for the double.
  const Digits number = Digits::parse(big != nullptr ? big->to_text(machine.meter) : java_text(value.real()));
  return formatter.finish(number.negative, "", formatter.decimal(number, big != nullptr));
}

}  // namespace troupe::painless
