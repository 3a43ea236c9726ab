#include <cmath>

#include "base/number_text.hpp"
#include "base/wtf8.hpp"
#include "search/script/library/numbers/big_decimal.hpp"
#include "search/script/library/numbers/decimal_format.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

/// Prints the part between the affixes.
class DigitPrinter {
 public:
  DigitPrinter(const DecimalFormat& format, bool is_big)
      : format_(format), integers_(format.integer_digits), fractions_(format.fraction_digits) {
    if (is_big) return;
    // As many as a double can have.
    integers_.set_most(std::min(integers_.most, 309));
    fractions_.set_most(std::min(fractions_.most, 340));
  }

  std::string print(Digits number, std::optional<double> exact) const {
    const bool scientific = format_.exponent_digits != 0;
    const std::int64_t kept = std::int64_t{fractions_.most} + (scientific ? integers_.most : number.point);
    if (!scientific || kept > 0) number.round(kept, format_.rounding, exact);
    return scientific ? with_exponent(number) : without_exponent(number);
  }

 private:
  std::string without_exponent(const Digits& number) const {
    const std::int64_t count = std::clamp<std::int64_t>(number.point, integers_.least, integers_.most);
    const std::string whole = number.slice(number.point - count, number.point);
    const std::string fraction = number.slice(number.point, std::max(number.size(), number.point + fractions_.least));
    return joined(whole.empty() && fraction.empty() ? "0" : whole, format_.groups ? format_.grouping_size : 0,
                  fraction);
  }

  std::string with_exponent(const Digits& number) const {
    // With more digits allowed before the point than required, the exponent is a multiple of their number.
    const bool in_steps = integers_.most > 1 && integers_.most > integers_.least;
    std::int64_t whole = integers_.least;
    if (in_steps)
      whole = number.is_zero() ? 1 : 1 + ((number.point - 1) % integers_.most + integers_.most) % integers_.most;
    const std::int64_t exponent = number.is_zero() ? 0 : number.point - whole;
    const std::int64_t shown = std::max(number.size(), std::int64_t{integers_.least} + fractions_.least);
    const NumberSymbols& symbols = format_.symbols;
    return fmt::format("{}{}{}{}", joined(number.slice(0, whole), 0, number.slice(whole, shown)), symbols.exponent,
                       exponent < 0 ? symbols.minus : "",
                       symbols.localized(fmt::format("{:0{}}", std::abs(exponent), format_.exponent_digits)));
  }

  std::string joined(std::string_view whole, std::size_t group_size, std::string_view fraction) const {
    std::string out = format_.symbols.localized(whole, group_size, format_.grouping_separator());
    if (!fraction.empty() || format_.always_shows_point) wtf8::append(out, format_.decimal_separator());
    return out + format_.symbols.localized(fraction);
  }

  const DecimalFormat& format_;
  DecimalFormat::DigitCount integers_;
  DecimalFormat::DigitCount fractions_;
};

}  // namespace

std::string DecimalFormat::format(Value number, Meter& meter) const {
  const bool is_big = object_if<BigNumber>(number) != nullptr;
  if (!is_big && (types(number.type) & number_types) == 0)
    throw illegal_argument("Cannot format given Object as a Number");
  bool negative = false;
  std::string text;
  if (is_real(number.type)) {
    const double scaled = number.real() * multiplier;
    if (std::isnan(scaled)) return std::string(symbols.not_a_number);
    negative = std::signbit(scaled);
    text = std::isinf(scaled) ? symbols.infinity
                              : DigitPrinter(*this, false).print(Digits::parse(java_text(scaled)), scaled);
  } else {
    const Decimal scaled = product(Decimal::parse(painless::to_text(number, meter)), Decimal(multiplier));
    negative = scaled.unscaled < 0;
    text = DigitPrinter(*this, is_big).print(Digits::parse(scaled.text()), std::nullopt);
  }
  text = expanded(negative ? negative_prefix : positive_prefix) + text +
         expanded(negative ? negative_suffix : positive_suffix);
  meter.spend(100 + text.size());
  return text;
}

std::string DecimalFormat::expanded(std::string_view affix) const {
  std::string out;
  for (const char c : affix) {
    switch (c) {  // clang-format off
      case minus_mark: out += symbols.minus; break;
      case percent_mark: out += symbols.percent; break;
      case per_mille_mark: out += symbols.per_mille; break;
      case currency_mark: out += symbols.currency_symbol; break;
      case currency_code_mark: out += symbols.currency_code; break;
      default: out += c;
    }  // clang-format on
    check_text_size(out.size());
  }
  return out;
}

}  // namespace troupe::painless
