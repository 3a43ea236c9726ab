#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "search/script/library/numbers/digits.hpp"
#include "search/script/library/numbers/number_symbols.hpp"

namespace troupe::painless {

/// `java.text.DecimalFormat`, which is what every `NumberFormat` is.
class DecimalFormat final : public Object {
 public:
  static constexpr std::string_view java_name = "java.text.DecimalFormat";
  static constexpr ObjectClass object_class{java_name, "NumberFormat Format"};

  enum class Style : std::uint8_t { number, integer, percent, currency };

  /// In an affix, these bytes, which UTF-8 lacks, stand for symbols.
  static constexpr char minus_mark = '\xF8';
  static constexpr char percent_mark = '\xF9';
  static constexpr char per_mille_mark = '\xFA';
  static constexpr char currency_mark = '\xFB';
  static constexpr char currency_code_mark = '\xFC';

  struct DigitCount {
    void set_least(std::int32_t count) { most = std::max(most, least = std::max(count, 0)); }
    void set_most(std::int32_t count) { least = std::min(least, most = std::max(count, 0)); }

    std::int32_t least = 0;
    std::int32_t most = INT32_MAX;
  };

  DecimalFormat(std::string_view pattern, const NumberSymbols& symbols, Heap& heap) : symbols(symbols) {
    apply_pattern(pattern, heap);
  }
  static DecimalFormat of(Style style, const Locale& locale, Machine& machine);

  const ObjectClass& java_class() const override { return object_class; }

  // decimal_pattern.cpp
  void apply_pattern(std::string_view pattern, Heap& heap);
  // decimal_spelling.cpp
  std::string pattern() const;
  // decimal_printing.cpp
  std::string format(Value number, Meter& meter) const;
  /// With the symbols in place of their marks.
  std::string expanded(std::string_view affix) const;
  // decimal_parsing.cpp
  /// The number at the start of `text`.
  Value parse(std::string_view text, const Call& call) const;

  char16_t decimal_separator() const { return is_money ? symbols.money_decimal : symbols.decimal; }
  char16_t grouping_separator() const { return is_money ? symbols.money_grouping : symbols.grouping; }

  NumberSymbols symbols;
  std::string_view positive_prefix;
  std::string_view positive_suffix;
  std::string_view negative_prefix;
  std::string_view negative_suffix;
  DigitCount integer_digits;
  DigitCount fraction_digits;
  /// The least; 0 for no exponent.
  std::int32_t exponent_digits = 0;
  std::int32_t grouping_size = 3;
  std::int32_t multiplier = 1;
  Rounding rounding = Rounding::half_even;
  bool groups = true;
  bool always_shows_point = false;
  bool is_money = false;
  bool parses_integers = false;
  bool parses_big_decimals = false;
};

}  // namespace troupe::painless
