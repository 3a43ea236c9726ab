#pragma once

// The arithmetic of `BigDecimal`. Each function gives the scale that Java's does, and throws where that does.

#include <cstdint>
#include <string>
#include <string_view>

#include "search/script/library/numbers/rounding.hpp"
#include "search/script/library/numbers/wide_integer.hpp"

namespace troupe::painless {

struct Precision {
  /// 0 for as many as it takes.
  std::int64_t digits = 0;
  Rounding mode = Rounding::half_up;

  bool operator==(const Precision&) const = default;
};

/// `unscaled` divided by ten to the power of `scale`.
struct Decimal {
  /// Throws unless `scale` fits an `int`, or the number is zero.
  Decimal(WideInteger unscaled, std::int64_t scale = 0);  // NOLINT(google-explicit-constructor)
  static Decimal parse(std::string_view text);

  /// The number of digits in `unscaled`.
  std::int64_t precision() const;
  Decimal negated() const { return {-unscaled, scale}; }
  Decimal magnitude() const { return {abs(unscaled), scale}; }
  Decimal rescaled(std::int64_t to, Rounding mode) const;
  Decimal rounded(Precision to) const;
  /// Drops zeros from the end, as long as the scale stays at `least_scale` or above.
  Decimal stripped(std::int64_t least_scale) const;

  std::string plain_text() const;
  /// With an exponent if it is large or small; for engineers, one that 3 divides.
  std::string text(bool engineering = false) const;

  WideInteger unscaled;
  std::int64_t scale;
};

/// By value: 1.0 and 1.00 are equal.
int compare(const Decimal& a, const Decimal& b);
Decimal sum(const Decimal& a, const Decimal& b);
Decimal product(const Decimal& a, const Decimal& b);
Decimal quotient(const Decimal& a, const Decimal& b, Precision precision);
/// The whole part of the quotient.
Decimal integral_quotient(const Decimal& a, const Decimal& b, Precision precision);
Decimal power(const Decimal& base, std::int64_t exponent, Precision precision, Meter& meter);

}  // namespace troupe::painless
