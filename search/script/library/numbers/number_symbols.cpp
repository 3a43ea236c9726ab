#include "search/script/library/numbers/number_symbols.hpp"

#include <unicode/dcfmtsym.h>
#include <unicode/unum.h>

#include <array>
#include <forward_list>

#include "base/wtf8.hpp"
#include "search/script/library/numbers/currency.hpp"
#include "search/script/library/numbers/primitives.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

struct LoadedCustoms {
  explicit LoadedCustoms(const Locale& locale) {
    using Icu = icu::DecimalFormatSymbols;
    // A locale without a country has no currency.
    const bool has_currency = !locale.country.empty();
    UErrorCode status = U_ZERO_ERROR;
    const icu::Locale id = locale.to_icu();
    const Icu loaded(id, status);
    const auto unit = [&](Icu::ENumberFormatSymbol which) { return loaded.getSymbol(which).charAt(0); };
    const auto text = [&](Icu::ENumberFormatSymbol which) { return keep(loaded.getSymbol(which)); };
    NumberSymbols& symbols = customs.symbols;
    symbols.locale = texts.emplace_front(locale.tag());
    if (loaded.getSymbol(Icu::kZeroDigitSymbol).length() == 1) symbols.zero = unit(Icu::kZeroDigitSymbol);
    symbols.decimal = unit(Icu::kDecimalSeparatorSymbol);
    symbols.grouping = unit(Icu::kGroupingSeparatorSymbol);
    symbols.money_decimal = unit(Icu::kMonetarySeparatorSymbol);
    symbols.money_grouping = unit(Icu::kMonetaryGroupingSeparatorSymbol);
    symbols.minus = text(Icu::kMinusSignSymbol);
    symbols.percent = text(Icu::kPercentSymbol);
    symbols.per_mille = text(Icu::kPerMillSymbol);
    symbols.exponent = text(Icu::kExponentialSymbol);
    symbols.infinity = text(Icu::kInfinitySymbol);
    symbols.not_a_number = text(Icu::kNaNSymbol);
    if (has_currency) {
      symbols.currency_symbol = text(Icu::kCurrencySymbol);
      symbols.currency_code = text(Icu::kIntlCurrencySymbol);
    }
    customs.number_pattern = pattern(UNUM_DECIMAL, id, status);
    customs.percent_pattern = pattern(UNUM_PERCENT, id, status);
    customs.currency_pattern = pattern(UNUM_CURRENCY, id, status);
    if (U_FAILURE(status) != 0) throw illegal_argument("the locale [{}] has no formats of numbers", locale.tag());
  }

  std::string_view keep(const icu::UnicodeString& text) { return text.toUTF8String(texts.emplace_front()); }

  std::string_view pattern(UNumberFormatStyle style, const icu::Locale& id, UErrorCode& status) {
    const icu::LocalUNumberFormatPointer format(unum_open(style, nullptr, 0, id.getName(), nullptr, &status));
    std::array<char16_t, 128> units{};
    const std::int32_t size = unum_toPattern(format.getAlias(), 0, units.data(), units.size(), &status);
    return U_FAILURE(status) != 0 ? "" : keep({units.data(), size});
  }

  NumberCustoms customs;
  /// They stay in place when this is moved.
  std::forward_list<std::string> texts;
};

NumberSymbols& symbols_at(const Call& c) { return c.object<NumberSymbols>(0); }

Value new_symbols(const Call& c) {
  const Locale& locale = c.size() == 0 ? Locale::standard() : c.object<Locale>(0);
  return make_object<NumberSymbols>(c.heap(), NumberCustoms::of(locale, c.machine).symbols);
}

template <char16_t NumberSymbols::*member>
Value unit_symbol(const Call& c) {
  if (c.size() == 1) return primitive_value(symbols_at(c).*member);
  symbols_at(c).*member = argument<char16_t>(c, 1);
  return {};
}

/// A text that a script sees as one character: the first that is no mark of direction.
template <std::string_view NumberSymbols::*member>
Value marked_symbol(const Call& c) {
  if (c.size() == 1) {
    const std::u16string units = to_units(symbols_at(c).*member);
    return primitive_value(units[std::min(units.find_first_not_of(u"\u061C\u200E\u200F"), units.size() - 1)]);
  }
  symbols_at(c).*member = c.heap().copy(from_units(std::u16string(1, argument<char16_t>(c, 1)))).text();
  return {};
}

template <std::string_view NumberSymbols::*member>
Value text_symbol(const Call& c) {
  if (c.size() == 1) return Value::of_text(symbols_at(c).*member);
  symbols_at(c).*member = c.text(1);
  return {};
}

constexpr Receivers symbol_receivers = "DecimalFormatSymbols";

constexpr Builtin symbol_table[] = {
    {"new DecimalFormatSymbols/0|new DecimalFormatSymbols/1|DecimalFormatSymbols.getInstance/0|"
     "DecimalFormatSymbols.getInstance/1",
     no_receiver, new_symbols},
    {"getZeroDigit/0|setZeroDigit/1", symbol_receivers, unit_symbol<&NumberSymbols::zero>},
    {"getDecimalSeparator/0|setDecimalSeparator/1", symbol_receivers, unit_symbol<&NumberSymbols::decimal>},
    {"getGroupingSeparator/0|setGroupingSeparator/1", symbol_receivers, unit_symbol<&NumberSymbols::grouping>},
    {"getMonetaryDecimalSeparator/0|setMonetaryDecimalSeparator/1", symbol_receivers,
     unit_symbol<&NumberSymbols::money_decimal>},
    {"getMinusSign/0|setMinusSign/1", symbol_receivers, marked_symbol<&NumberSymbols::minus>},
    {"getPercent/0|setPercent/1", symbol_receivers, marked_symbol<&NumberSymbols::percent>},
    {"getPerMill/0|setPerMill/1", symbol_receivers, marked_symbol<&NumberSymbols::per_mille>},
    {"getExponentSeparator/0|setExponentSeparator/1", symbol_receivers, text_symbol<&NumberSymbols::exponent>},
    {"getInfinity/0|setInfinity/1", symbol_receivers, text_symbol<&NumberSymbols::infinity>},
    {"getNaN/0|setNaN/1", symbol_receivers, text_symbol<&NumberSymbols::not_a_number>},
    {"getCurrencySymbol/0|setCurrencySymbol/1", symbol_receivers, text_symbol<&NumberSymbols::currency_symbol>},
    {"getCurrency/0|setCurrency/1", symbol_receivers, [](const Call& c) { return symbols_at(c).currency(c); }},
    {"getInternationalCurrencySymbol/0", symbol_receivers, text_symbol<&NumberSymbols::currency_code>},
};

}  // namespace

std::span<const Builtin> number_symbol_builtins() { return symbol_table; }

std::string NumberSymbols::localized(std::string_view digits, std::size_t group_size, char16_t separator) const {
  std::string out;
  for (std::size_t i = 0; i < digits.size(); ++i) {
    if (i > 0 && group_size > 0 && (digits.size() - i) % group_size == 0) wtf8::append(out, separator);
    wtf8::append(out, static_cast<char16_t>(zero + (digits[i] - '0')));
  }
  return out;
}

Value NumberSymbols::currency(const Call& c) {
  if (c.size() == 1) return make_object<Currency>(c.heap(), currency_code);
  const Currency& given = c.object<Currency>(1);
  c.meter().spend(500);
  currency_code = given.code;
  currency_symbol = c.heap().copy(given.symbol(locale)).text();
  return {};
}

const NumberCustoms& NumberCustoms::of(const Locale& locale, Machine& machine) {
  static const NumberCustoms english;
  if (&locale == &Locale::standard()) return english;
  return machine.cached("numbers " + locale.tag(), [&] { return LoadedCustoms(locale); }).customs;
}

}  // namespace troupe::painless
