#include <cmath>

#include "base/wtf8.hpp"
#include "search/script/library/numbers/big_decimal.hpp"
#include "search/script/library/numbers/decimal_format.hpp"
#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::painless {
namespace {

/// Reads the part between the affixes.
class DigitReader {
 public:
  DigitReader(const DecimalFormat& format, std::string_view text) : rest(text), format_(format) {}

  /// In the syntax of `BigDecimal`; empty if there is no number.
  std::string read() {
    std::string whole = digits();
    // A separator counts only with a digit after it.
    for (std::string_view before = rest; format_.groups && skips(format_.grouping_separator()); before = rest) {
      while (skips(format_.grouping_separator())) {
      }
      const std::string more = digits();
      if (more.empty()) rest = before;
      if (more.empty()) break;
      whole += more;
    }
    const std::string fraction = skips(format_.decimal_separator()) ? digits() : "";
    if (whole.empty() && (fraction.empty() || format_.parses_integers)) return "";
    const std::string power = exponent();
    return format_.parses_integers && !fraction.empty() ? whole : fmt::format("{}.{}{}", whole, fraction, power);
  }

  bool skips(std::string_view text) {
    if (!rest.starts_with(text)) return false;
    rest.remove_prefix(text.size());
    return true;
  }

  std::string_view rest;

 private:
  bool skips(char16_t unit) {
    std::string text;
    wtf8::append(text, unit);
    return skips(text);
  }

  std::string digits() {
    std::string out;
    while (!rest.empty()) {
      const UChar32 own = wtf8::at(rest, 0) - format_.symbols.zero;
      const int digit =
          own >= 0 && own <= 9 && skips(static_cast<char16_t>(format_.symbols.zero + own)) ? own : take_digit(rest);
      if (digit < 0) break;
      out += static_cast<char>('0' + digit);
    }
    return out;
  }

  std::string exponent() {
    const std::string_view before = rest;
    if (!skips(format_.symbols.exponent)) return "";
    const bool negative = skips(format_.symbols.minus);
    const std::string power = digits();
    if (power.empty()) rest = before;
    return power.empty() ? "" : (negative ? "E-" : "E") + power;
  }

  const DecimalFormat& format_;
};

/// A `long` where that is exact, or the format parses integers only.
Value smallest_number(const DecimalFormat& format, const Decimal& number, bool negative) {
  const Decimal plain = number.unscaled == 0 ? Decimal(0) : number.stripped(0);
  if (plain.scale <= 0 && plain.scale >= -19 && (number.unscaled != 0 || !negative || format.parses_integers)) {
    const WideInteger whole = plain.rescaled(0, Rounding::down).unscaled;
    if (whole == low_bits_of(whole) && whole % format.multiplier == 0) {
      return Value::of_long(low_bits_of(whole / format.multiplier));
    }
  }
  const double real = std::copysign(parse_real<double>(number.text()), negative ? -1 : 1) / format.multiplier;
  const auto whole = saturate<std::int64_t>(real);
  const bool is_whole = static_cast<double>(whole) == real && (real != 0 || !std::signbit(real));
  return format.multiplier != 1 && (is_whole || format.parses_integers) ? Value::of_long(whole)
                                                                        : Value::of_double(real);
}

}  // namespace

Value DecimalFormat::parse(std::string_view text, const Call& call) const {
  call.meter().spend(100 + text.size());
  if (text.starts_with(symbols.not_a_number)) return Value::of_double(NAN);
  // Of the two signs, the one with the longer affix that fits is meant.
  const auto fit = [](std::string_view rest, const std::string& affix) {
    return rest.starts_with(affix) ? std::ssize(affix) : -1;
  };
  const std::array prefixes{fit(text, expanded(positive_prefix)), fit(text, expanded(negative_prefix))};
  const std::ptrdiff_t prefix = std::max(prefixes[0], prefixes[1]);
  DigitReader reader(*this, text.substr(std::max<std::ptrdiff_t>(prefix, 0)));
  const bool infinite = reader.skips(symbols.infinity);
  const std::string digits = infinite ? "1" : reader.read();
  const std::ptrdiff_t positive_fit = prefixes[0] == prefix ? fit(reader.rest, expanded(positive_suffix)) : -1;
  const std::ptrdiff_t negative_fit = prefixes[1] == prefix ? fit(reader.rest, expanded(negative_suffix)) : -1;
  if (prefix < 0 || digits.empty() || positive_fit == negative_fit) {
    fail(parse_error, fmt::format("Unparseable number: \"{}\"", text));
  }

  const bool negative = negative_fit > positive_fit;
  const Decimal number = Decimal::parse(negative ? '-' + digits : digits);
  if (infinite) return Value::of_double(negative == (multiplier < 0) ? HUGE_VAL : -HUGE_VAL);
  if (multiplier == 0) return Value::of_double(number.unscaled.sign() * HUGE_VAL);
  if (!parses_big_decimals) return smallest_number(*this, number, negative);
  return BigDecimal::make(call, quotient(number, Decimal(multiplier), {}));
}

}  // namespace troupe::painless
