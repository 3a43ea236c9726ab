#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "search/script/library/numbers/rounding.hpp"

namespace troupe::painless {

/// A number on its way to being printed: 0.`digits` times ten to the power of `point`.
struct Digits {
  /// Reads what `toString` gives for a finite number of any class.
  static Digits parse(std::string_view text);

  bool is_zero() const { return digits.empty(); }
  std::int64_t size() const { return static_cast<std::int64_t>(digits.size()); }
  /// The digits from one index to another, with zeros where there are none. Throws for too many.
  std::string slice(std::int64_t from, std::int64_t to) const;
  /// Keeps the digits before the index `kept`. Where they only look like a tie, the `double` behind them decides.
  void round(std::int64_t kept, Rounding mode, std::optional<double> exact = std::nullopt);

  bool negative = false;
  /// Neither the first nor the last is a zero.
  std::string digits;
  std::int64_t point = 0;
};

}  // namespace troupe::painless
