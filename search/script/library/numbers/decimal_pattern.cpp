// Reads patterns such as "¤#,##0.00;(¤#,##0.00)".

#include <algorithm>

#include "search/script/library/numbers/decimal_format.hpp"

namespace troupe::painless {
namespace {

class DecimalPatternReader {
 public:
  DecimalPatternReader(std::string_view pattern, DecimalFormat& format, Heap& heap)
      : pattern_(pattern), rest_(pattern), format_(format), heap_(heap) {}

  void read() {
    format_.is_money = format_.always_shows_point = false;
    format_.exponent_digits = 0;
    format_.positive_prefix = affix();
    if (rest_.starts_with(';')) fail_malformed();
    if (pattern_.empty()) {
      format_.integer_digits = {};
      format_.fraction_digits = {0, 340};
    } else {
      std::string number(take_any(number_signs));
      if (!number.empty() && skips("E")) read_exponent();
      // Java lets the suffix come between the digits.
      std::string suffix(affix());
      for (; sees_number(); suffix += affix()) number += take_any(number_signs);
      format_.positive_suffix = heap_.copy(suffix).text();
      read_number(number);
      format_.multiplier = multiplier_;
    }
    if (pattern_.empty()) format_.positive_suffix = "";
    read_negative();
  }

 private:
  static constexpr std::string_view number_signs = "#0,.";

  bool sees_number() const { return !rest_.empty() && number_signs.find(rest_[0]) != std::string_view::npos; }
  bool skips(std::string_view text) {
    if (!rest_.starts_with(text)) return false;
    rest_.remove_prefix(text.size());
    return true;
  }
  std::string_view take_any(std::string_view signs) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(signs));
    rest_.remove_prefix(taken.size());
    return taken;
  }
  [[noreturn]] void fail_malformed() const { throw illegal_argument("Malformed pattern \"{}\"", pattern_); }

  std::string_view affix() {
    std::string text;
    bool quoted = false;
    while (!rest_.empty() && (quoted || (!sees_number() && rest_[0] != ';'))) {
      if (skips("''")) {
        text += '\'';
      } else if (skips("'")) {
        quoted = !quoted;
      } else if (const char mark = quoted ? '\0' : take_mark()) {
        text += mark;
      } else {
        text += rest_[0];
        rest_.remove_prefix(1);
      }
    }
    if (quoted) fail_malformed();
    return heap_.copy(text).text();
  }

  /// 0 unless a symbol comes next.
  char take_mark() {
    if (skips("-")) return DecimalFormat::minus_mark;
    if (skips("¤")) {
      format_.is_money = true;
      return skips("¤") ? DecimalFormat::currency_code_mark : DecimalFormat::currency_mark;
    }
    const int multiplier = skips("%") ? 100 : skips("‰") ? 1000 : 1;
    if (multiplier == 1) return 0;
    if (std::exchange(multiplier_, multiplier) != 1) {
      throw illegal_argument("Too many percent/per mille characters in pattern \"{}\"", pattern_);
    }
    return multiplier == 100 ? DecimalFormat::percent_mark : DecimalFormat::per_mille_mark;
  }

  void read_exponent() {
    format_.exponent_digits = static_cast<std::int32_t>(take_any("0").size());
    if (format_.exponent_digits == 0) fail_malformed();
  }

  void read_number(std::string number) {
    const std::size_t comma = number.rfind(',');
    const std::size_t whole = std::min(number.find('.'), number.size());
    if (comma != std::string::npos && comma + 1 >= whole) fail_malformed();
    format_.groups = comma != std::string::npos;
    format_.grouping_size = format_.groups ? static_cast<std::int32_t>(whole - comma - 1) : 0;

    std::erase(number, ',');
    const std::size_t point = std::min(number.find('.'), number.size());
    const std::size_t points = std::erase(number, '.');
    // With a point, there is at least one zero: before it, if there is room.
    if (points == 1 && !number.empty() && number.find('0') == std::string::npos)
      number[point == 0 ? 0 : point - 1] = '0';
    const std::size_t first_zero = std::min(number.find('0'), number.size());
    const std::size_t after_zeros = std::min(number.find('#', first_zero), number.size());
    if (points > 1 || number.find('0', after_zeros) != std::string::npos || point < first_zero || point > after_zeros ||
        (number.empty() && format_.exponent_digits != 0)) {
      fail_malformed();
    }
    const auto count = [](std::size_t digits) { return static_cast<std::int32_t>(digits); };
    format_.integer_digits = {count(point - first_zero), format_.exponent_digits != 0 ? count(point) : INT32_MAX};
    format_.fraction_digits = {count(after_zeros - point), count(number.size() - point)};
    format_.always_shows_point = points == 1 && (point == 0 || point == number.size());
  }

  /// Only its affixes count.
  void read_negative() {
    multiplier_ = 1;
    const bool given = skips(";") && !rest_.empty();
    if (given) {
      format_.negative_prefix = affix();
      std::string suffix;
      for (; sees_number(); suffix += affix()) take_any("#0,.E");
      format_.negative_suffix = heap_.copy(suffix).text();
      if (!rest_.empty()) fail_malformed();
    }
    if (given &&
        (format_.negative_prefix != format_.positive_prefix || format_.negative_suffix != format_.positive_suffix)) {
      return;
    }
    format_.negative_prefix = heap_.copy(DecimalFormat::minus_mark + std::string(format_.positive_prefix)).text();
    format_.negative_suffix = format_.positive_suffix;
  }

  std::string_view pattern_;
  std::string_view rest_;
  DecimalFormat& format_;
  Heap& heap_;
  int multiplier_ = 1;
};

}  // namespace

void DecimalFormat::apply_pattern(std::string_view pattern, Heap& heap) {
  constexpr std::size_t longest = 10'000;
  if (pattern.size() > longest) fail(limit_error, fmt::format("A pattern of numbers may have {} bytes.", longest));
  DecimalPatternReader(pattern, *this, heap).read();
}

}  // namespace troupe::painless
