#pragma once

#include <string>
#include <string_view>

#include "search/script/library/library.hpp"
#include "search/script/library/text/locale.hpp"

namespace troupe::painless {

/// `DecimalFormatSymbols`. Its texts last as long as the run.
class NumberSymbols final : public Object {
 public:
  static constexpr std::string_view java_name = "java.text.DecimalFormatSymbols";
  static constexpr ObjectClass object_class{java_name, ""};

  const ObjectClass& java_class() const override { return object_class; }

  /// ASCII `digits` in the script of `zero`, with `separator` between groups of `group_size` from the right.
  std::string localized(std::string_view digits, std::size_t group_size = 0, char16_t separator = 0) const;
  /// As `getCurrency`, or with an argument, `setCurrency`.
  Value currency(const Call& c);

  /// The tag of the locale that names currencies.
  std::string_view locale = "en";
  char16_t zero = '0';
  char16_t decimal = '.';
  char16_t grouping = ',';
  char16_t money_decimal = '.';
  char16_t money_grouping = ',';
  /// These three may come with marks of direction.
  std::string_view minus = "-";
  std::string_view percent = "%";
  std::string_view per_mille = "‰";
  std::string_view exponent = "E";
  std::string_view infinity = "∞";
  std::string_view not_a_number = "NaN";
  std::string_view currency_symbol = "¤";
  std::string_view currency_code = "XXX";
};

/// How a locale writes numbers, from ICU's copy of the CLDR.
struct NumberCustoms {
  /// Valid as long as `machine`.
  static const NumberCustoms& of(const Locale& locale, Machine& machine);

  NumberSymbols symbols;
  /// For `DecimalFormat`.
  std::string_view number_pattern = "#,##0.###";
  std::string_view percent_pattern = "#,##0%";
  std::string_view currency_pattern = "¤#,##0.00";
};

}  // namespace troupe::painless
