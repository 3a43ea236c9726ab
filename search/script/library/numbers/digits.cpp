#include "search/script/library/numbers/digits.hpp"

#include <cmath>

#include "base/number_text.hpp"
#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::painless {

Digits Digits::parse(std::string_view text) {
  Digits number;
  number.negative = take_sign(text);
  const std::size_t exponent = text.find_first_of("eE");
  number.digits = text.substr(0, exponent);
  const std::size_t dot = std::min(number.digits.find('.'), number.digits.size());
  number.digits.erase(dot, 1);
  const std::size_t zeros = number.digits.find_first_not_of('0');
  number.digits.erase(0, zeros);
  if (number.is_zero()) return number;
  number.digits.erase(number.digits.find_last_not_of('0') + 1);
  number.point = static_cast<std::int64_t>(dot) - static_cast<std::int64_t>(zeros);
  if (exponent != std::string_view::npos) {
    number.point += parse_number<std::int64_t>(text.substr(exponent + 1)).value_or(0);
  }
  return number;
}

std::string Digits::slice(std::int64_t from, std::int64_t to) const {
  constexpr std::int64_t most = 100'000;
  if (to - from > most) fail(limit_error, fmt::format("A number may be printed with {} digits.", most));
  std::string part;
  for (std::int64_t i = from; i < to; ++i) part += i >= 0 && i < size() ? digits[i] : '0';
  return part;
}

void Digits::round(std::int64_t kept, Rounding mode, std::optional<double> exact) {
  if (is_zero() || kept >= size()) return;
  int against_half = kept < 0 ? -1 : digits.compare(kept, std::string::npos, "5");
  if (against_half == 0 && exact) {
    // No double has more digits than these.
    const Digits all = parse(fmt::format("{:.766e}", *exact));
    against_half = all.point < point ? -1 : all.digits.compare(digits);
  }
  const bool away = rounds_away(mode, negative, against_half, kept > 0 && (digits[kept - 1] - '0') % 2 == 1);
  digits.resize(std::max<std::int64_t>(kept, 0));
  digits.erase(digits.find_last_not_of(away ? '9' : '0') + 1);
  if (!away) {
    if (is_zero()) point = 0;
  } else if (digits.empty()) {
    digits = "1";
    point += 1 - std::min<std::int64_t>(kept, 0);
  } else {
    ++digits.back();
  }
}

}  // namespace troupe::painless
