#include "search/script/library/numbers/decimal.hpp"

#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

WideInteger ten_to(std::int64_t exponent) { return checked_power(10, exponent); }

void check_divisor(const Decimal& a, const Decimal& b) {
  if (b.unscaled == 0) fail(arithmetic_exception, a.unscaled == 0 ? "Division undefined" : "Division by zero");
}

std::string zeros(std::int64_t count) {
  check_integer_bits(count);
  std::string text(count, '0');
  return text;
}

}  // namespace

Decimal::Decimal(WideInteger unscaled, std::int64_t scale)
    : unscaled(std::move(unscaled)), scale(std::clamp<std::int64_t>(scale, INT32_MIN, INT32_MAX)) {
  if (this->scale != scale && this->unscaled != 0) fail(arithmetic_exception, scale > 0 ? "Underflow" : "Overflow");
}

Decimal Decimal::parse(std::string_view text) {
  std::string_view rest = text;
  const bool negative = take_sign(rest);
  WideInteger unscaled;
  const std::int64_t whole_digits = take_digits(rest, 10, unscaled);
  const bool has_point = rest.starts_with('.');
  rest.remove_prefix(has_point ? 1 : 0);
  std::int64_t scale = take_digits(rest, 10, unscaled);
  if (whole_digits + scale == 0) fail_number(text);
  if (!rest.empty()) {
    if (rest[0] != 'e' && rest[0] != 'E') fail_number(text);
    scale -= static_cast<std::int64_t>(parse_integer(rest.substr(1), 10, -std::int64_t{UINT32_MAX}, UINT32_MAX));
  }
  if (!std::in_range<std::int32_t>(scale)) fail(number_format_error, "Exponent overflow.");
  return {negative ? -unscaled : unscaled, scale};
}

std::int64_t Decimal::precision() const {
  // The factor is a little over log10(2), so this is the number of digits or one less.
  const std::int64_t estimate = magnitude_bits(unscaled) * 646456994 >> 31;
  return std::max<std::int64_t>(1, abs(unscaled) < pow(WideInteger(10), estimate) ? estimate : estimate + 1);
}

Decimal Decimal::rescaled(std::int64_t to, Rounding mode) const {
  if (unscaled == 0 || to == scale) return {unscaled, to};
  if (to > scale) return {unscaled * ten_to(to - scale), to};
  // To drop more digits than there are is the same as to drop one more.
  const WideInteger unit = pow(WideInteger(10), std::min(scale - to, precision() + 1));
  WideInteger kept;
  WideInteger dropped;
  divide_qr(abs(unscaled), unit, kept, dropped);
  if (dropped != 0 && rounds_away(mode, unscaled < 0, sign_of_order(dropped * 2, unit), bit_test(kept, 0))) ++kept;
  return {unscaled < 0 ? -kept : kept, to};
}

Decimal Decimal::rounded(Precision to) const {
  const std::int64_t excess = to.digits == 0 ? 0 : precision() - to.digits;
  // Once more, since 999 may have become 1000.
  return excess <= 0 ? *this : rescaled(scale - excess, to.mode).rounded(to);
}

Decimal Decimal::stripped(std::int64_t least_scale) const {
  if (unscaled == 0 || scale <= least_scale) return *this;
  const std::string digits = integer_text(unscaled);
  const auto ending = static_cast<std::int64_t>(digits.size() - 1 - digits.find_last_not_of('0'));
  return rescaled(std::max(scale - ending, least_scale), Rounding::down);
}

std::string Decimal::plain_text() const {
  std::string digits = integer_text(abs(unscaled));
  if (scale > 0) {
    digits.insert(0, zeros(std::max<std::int64_t>(0, scale + 1 - std::ssize(digits))));
    digits.insert(digits.size() - scale, ".");
  } else if (unscaled != 0) {
    digits += zeros(-scale);
  }
  return unscaled < 0 ? '-' + digits : digits;
}

std::string Decimal::text(bool engineering) const {
  std::int64_t exponent = precision() - 1 - scale;
  if (scale >= 0 && exponent >= -6) return plain_text();
  if (engineering) {
    const std::int64_t beyond = (exponent % 3 + 3) % 3;
    // A zero keeps its scale by zeros after the point.
    exponent += unscaled == 0 && beyond != 0 ? 3 - beyond : -beyond;
  }
  const std::string mantissa = Decimal(unscaled, scale + exponent).plain_text();
  return exponent == 0 ? mantissa : fmt::format("{}E{:+}", mantissa, exponent);
}

int compare(const Decimal& a, const Decimal& b) {
  const int sign = a.unscaled.sign();
  if (sign != b.unscaled.sign() || sign == 0 || a.scale == b.scale) return sign_of_order(a.unscaled, b.unscaled);
  const int by_size = sign_of_order(a.precision() - a.scale, b.precision() - b.scale);
  return by_size != 0 ? sign * by_size : sum(a, b.negated()).unscaled.sign();
}

Decimal sum(const Decimal& a, const Decimal& b) {
  const std::int64_t scale = std::max(a.scale, b.scale);
  return {a.rescaled(scale, Rounding::down).unscaled + b.rescaled(scale, Rounding::down).unscaled, scale};
}

Decimal product(const Decimal& a, const Decimal& b) { return {a.unscaled * b.unscaled, a.scale + b.scale}; }

Decimal quotient(const Decimal& a, const Decimal& b, Precision precision) {
  check_divisor(a, b);
  const std::int64_t preferred_scale = a.scale - b.scale;
  if (a.unscaled == 0) return {0, preferred_scale};
  // Enough for one digit more than is wanted, or for any quotient that ends: its divisor has only twos and fives.
  const std::int64_t extra = precision.digits == 0
                                 ? magnitude_bits(b.unscaled)
                                 : std::max<std::int64_t>(0, precision.digits + 1 + b.precision() - a.precision());
  WideInteger whole;
  WideInteger remainder;
  divide_qr(a.unscaled * ten_to(extra), b.unscaled, whole, remainder);
  if (remainder == 0) return Decimal(whole, preferred_scale + extra).stripped(preferred_scale).rounded(precision);
  if (precision.digits == 0) {
    fail(arithmetic_exception, "Non-terminating decimal expansion; no exact representable decimal result.");
  }
  // A last digit stands for the remainder.
  return Decimal(whole * 10 + whole.sign(), preferred_scale + extra + 1).rounded(precision);
}

Decimal integral_quotient(const Decimal& a, const Decimal& b, Precision precision) {
  check_divisor(a, b);
  const std::int64_t preferred_scale = a.scale - b.scale;
  if (compare(a.magnitude(), b.magnitude()) < 0) return {0, preferred_scale};
  const std::int64_t scale = std::max(a.scale, b.scale);
  const Decimal whole(a.rescaled(scale, Rounding::down).unscaled / b.rescaled(scale, Rounding::down).unscaled);
  if (precision.digits != 0 && whole.stripped(INT32_MIN).precision() > precision.digits) {
    fail(arithmetic_exception, "Division impossible");
  }
  const Decimal preferred =
      preferred_scale > 0 ? whole.rescaled(preferred_scale, Rounding::down) : whole.stripped(preferred_scale);
  return preferred.rounded(precision);
}

Decimal power(const Decimal& base, std::int64_t exponent, Precision precision, Meter& meter) {
  const std::uint64_t times = std::abs(exponent);
  const std::int64_t exponent_digits = Decimal(times).precision();
  if (exponent_digits > 9 || (precision.digits == 0 ? exponent < 0 : exponent_digits > precision.digits)) {
    fail(arithmetic_exception, "Invalid operation");
  }
  if (precision.digits == 0) return {checked_power(base.unscaled, exponent), base.scale * exponent};
  // As ANSI X3.274 has it: by squaring, with a few more digits until the end.
  const Precision working{precision.digits + exponent_digits + 1, precision.mode};
  Decimal result(1);
  for (auto bit = static_cast<int>(std::bit_width(times)); bit-- > 0;) {
    result = product(result, result).rounded(working);
    if ((times >> bit & 1) != 0) result = product(result, base).rounded(working);
    spend_on(result.unscaled, meter);
  }
  return (exponent < 0 ? quotient(Decimal(1), result, working) : result).rounded(precision);
}

}  // namespace troupe::painless
