#include "search/script/library/numbers/decimal_format.hpp"

#include "search/script/library/numbers/currency.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

DecimalFormat& format_at(const Call& c) { return c.object<DecimalFormat>(0); }

template <DecimalFormat::Style style>
Value format_for_locale(const Call& c) {
  const Locale& locale = c.size() == 0 ? Locale::standard() : c.object<Locale>(0);
  return make_object<DecimalFormat>(c.heap(), DecimalFormat::of(style, locale, c.machine));
}

Value new_decimal_format(const Call& c) {
  const NumberSymbols& symbols =
      c.size() > 1 ? c.object<NumberSymbols>(1) : NumberCustoms::of(Locale::standard(), c.machine).symbols;
  c.meter().spend(50 + c[0].size);
  return make_object<DecimalFormat>(c.heap(), c.text(0), symbols, c.heap());
}

Value apply_decimal_pattern(const Call& c) {
  c.meter().spend(50 + c[1].size);
  format_at(c).apply_pattern(c.text(1), c.heap());
  return {};
}

// Each of these is a getter, and with an argument, a setter.

template <auto member>
Value format_option(const Call& c) {
  auto& option = format_at(c).*member;
  if (c.size() == 1) return primitive_value(option);
  option = argument<std::remove_reference_t<decltype(option)>>(c, 1);
  return {};
}

template <DecimalFormat::DigitCount DecimalFormat::*member, bool most>
Value digit_count(const Call& c) {
  DecimalFormat::DigitCount& count = format_at(c).*member;
  if (c.size() == 1) return Value::of_int(most ? count.most : count.least);
  most ? count.set_most(c.integer(1)) : count.set_least(c.integer(1));
  return {};
}

template <std::string_view DecimalFormat::*member>
Value format_affix(const Call& c) {
  DecimalFormat& format = format_at(c);
  if (c.size() == 1) return c.heap().copy(format.expanded(format.*member));
  format.*member = c.text(1);
  return {};
}

Value grouping_size(const Call& c) {
  if (c.size() > 1 && (c.integer(1) < 0 || c.integer(1) > INT8_MAX)) {
    throw illegal_argument("newValue is out of valid range. value: {}", c.integer(1));
  }
  return format_option<&DecimalFormat::grouping_size>(c);
}

Value rounding_mode(const Call& c) {
  if (c.size() == 1) return rounding_value(format_at(c).rounding);
  format_at(c).rounding = as_rounding(c[1]);
  return {};
}

Value format_symbols(const Call& c) {
  if (c.size() == 1) return make_object<NumberSymbols>(c.heap(), format_at(c).symbols);
  format_at(c).symbols = c.object<NumberSymbols>(1);
  return {};
}

constexpr Receivers formats = "DecimalFormat";

constexpr Builtin decimal_format_table[] = {
    {"new DecimalFormat/1|new DecimalFormat/2", no_receiver, new_decimal_format},
    {"new DecimalFormat/0|NumberFormat.getInstance/0|NumberFormat.getInstance/1|NumberFormat.getNumberInstance/0|"
     "NumberFormat.getNumberInstance/1",
     no_receiver, format_for_locale<DecimalFormat::Style::number>},
    {"NumberFormat.getIntegerInstance/0|NumberFormat.getIntegerInstance/1", no_receiver,
     format_for_locale<DecimalFormat::Style::integer>},
    {"NumberFormat.getPercentInstance/0|NumberFormat.getPercentInstance/1", no_receiver,
     format_for_locale<DecimalFormat::Style::percent>},
    {"NumberFormat.getCurrencyInstance/0|NumberFormat.getCurrencyInstance/1", no_receiver,
     format_for_locale<DecimalFormat::Style::currency>},

    {"format/1", formats, [](const Call& c) { return c.heap().copy(format_at(c).format(c[1], c.meter())); },
     Type::string},
    {"parse/1|parseObject/1", formats, [](const Call& c) { return format_at(c).parse(c.text(1), c); }},
    {"applyPattern/1", formats, apply_decimal_pattern},
    {"toPattern/0", formats,
     [](const Call& c) {
       const Value pattern = c.heap().copy(format_at(c).pattern());
       c.meter().spend(pattern.size);
       return pattern;
     },
     Type::string},
    {"getCurrency/0|setCurrency/1", formats, [](const Call& c) { return format_at(c).symbols.currency(c); }},
    {"clone/0", formats, [](const Call& c) { return make_object<DecimalFormat>(c.heap(), format_at(c)); }},

    {"getMinimumIntegerDigits/0|setMinimumIntegerDigits/1", formats,
     digit_count<&DecimalFormat::integer_digits, false>},
    {"getMaximumIntegerDigits/0|setMaximumIntegerDigits/1", formats, digit_count<&DecimalFormat::integer_digits, true>},
    {"getMinimumFractionDigits/0|setMinimumFractionDigits/1", formats,
     digit_count<&DecimalFormat::fraction_digits, false>},
    {"getMaximumFractionDigits/0|setMaximumFractionDigits/1", formats,
     digit_count<&DecimalFormat::fraction_digits, true>},
    {"getPositivePrefix/0|setPositivePrefix/1", formats, format_affix<&DecimalFormat::positive_prefix>},
    {"getPositiveSuffix/0|setPositiveSuffix/1", formats, format_affix<&DecimalFormat::positive_suffix>},
    {"getNegativePrefix/0|setNegativePrefix/1", formats, format_affix<&DecimalFormat::negative_prefix>},
    {"getNegativeSuffix/0|setNegativeSuffix/1", formats, format_affix<&DecimalFormat::negative_suffix>},
    {"getMultiplier/0|setMultiplier/1", formats, format_option<&DecimalFormat::multiplier>},
    {"isGroupingUsed/0|setGroupingUsed/1", formats, format_option<&DecimalFormat::groups>},
    {"isDecimalSeparatorAlwaysShown/0|setDecimalSeparatorAlwaysShown/1", formats,
     format_option<&DecimalFormat::always_shows_point>},
    {"isParseIntegerOnly/0|setParseIntegerOnly/1", formats, format_option<&DecimalFormat::parses_integers>},
    {"isParseBigDecimal/0|setParseBigDecimal/1", formats, format_option<&DecimalFormat::parses_big_decimals>},
    {"getGroupingSize/0|setGroupingSize/1", formats, grouping_size},
    {"getRoundingMode/0|setRoundingMode/1", formats, rounding_mode},
    {"getDecimalFormatSymbols/0|setDecimalFormatSymbols/1", formats, format_symbols},
};

}  // namespace

std::span<const Builtin> decimal_format_builtins() { return decimal_format_table; }

DecimalFormat DecimalFormat::of(Style style, const Locale& locale, Machine& machine) {
  machine.meter.spend(50);
  const NumberCustoms& customs = NumberCustoms::of(locale, machine);
  const std::string_view pattern = style == Style::percent    ? customs.percent_pattern
                                   : style == Style::currency ? customs.currency_pattern
                                                              : customs.number_pattern;
  DecimalFormat format(pattern, customs.symbols, machine.heap);
  if (style == Style::integer) {
    format.fraction_digits.set_most(0);
    format.parses_integers = true;
  }
  if (const int digits = style == Style::currency ? Currency(format.symbols.currency_code).fraction_digits() : -1;
      digits >= 0) {
    format.fraction_digits = {digits, digits};
  }
  return format;
}

}  // namespace troupe::painless
