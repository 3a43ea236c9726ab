#include "search/script/library/numbers/currency.hpp"

#include <absl/strings/ascii.h>
#include <unicode/ucurr.h>

#include "search/script/library/text/locale.hpp"
#include "search/script/painless/object_methods.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

std::string currency_name(std::string_view code, std::string_view locale, UCurrNameStyle style) {
  const std::u16string units = to_units(code);
  UErrorCode status = U_ZERO_ERROR;
  const icu::Locale id = icu::Locale::forLanguageTag(std::string(locale), status);
  std::int32_t size = 0;
  const char16_t* name = ucurr_getName(units.c_str(), id.getName(), style, nullptr, &size, &status);
  return U_FAILURE(status) != 0 ? std::string(code) : from_units({name, static_cast<std::size_t>(size)});
}

Value currency_of_code(const Call& c) {
  const std::string_view code = c.text(0);
  c.meter().spend(200);
  if (code.size() != 3 || !std::ranges::all_of(code, absl::ascii_isupper) ||
      ucurr_getNumericCode(to_units(code).c_str()) == 0) {
    throw illegal_argument("[{}] is not a known code of ISO 4217", code);
  }
  return make_object<Currency>(c.heap(), code);
}

template <UCurrNameStyle style>
Value name_in_locale(const Call& c) {
  const Locale& locale = c.size() > 1 ? c.object<Locale>(1) : Locale::standard();
  c.meter().spend(500);
  return c.heap().copy(currency_name(c.object<Currency>(0).code, locale.tag(), style));
}

constexpr Builtin currency_table[] = {
    {"Currency.getInstance/1", no_receiver, currency_of_code},
    {"getCurrencyCode/0", "Currency", [](const Call& c) { return Value::of_text(c.object<Currency>(0).code); },
     Type::string},
    {"getNumericCode/0", "Currency",
     [](const Call& c) { return Value::of_int(ucurr_getNumericCode(to_units(c.object<Currency>(0).code).c_str())); },
     Type::int32},
    {"getDefaultFractionDigits/0", "Currency",
     [](const Call& c) { return Value::of_int(c.object<Currency>(0).fraction_digits()); }, Type::int32},
    {"getSymbol/0|getSymbol/1", "Currency", name_in_locale<UCURR_SYMBOL_NAME>, Type::string},
    {"getDisplayName/0|getDisplayName/1", "Currency", name_in_locale<UCURR_LONG_NAME>, Type::string},
};

}  // namespace

std::span<const Builtin> currency_builtins() { return currency_table; }

int Currency::fraction_digits() const {
  // Java has the digits of ISO 4217. ICU has those in daily use, which differ for these.
  constexpr std::pair<std::string_view, int> official[] = {
      {"XAG XAU XBA XBB XBC XBD XDR XPD XPT XSU XTS XUA XXX", -1},
      {"BEF BYB GRD PTE ROL TPE", 0},
      {"AFN ALL IRR KPW LAK LBP MGA MMK MRO RSD SLL SOS STD SYP TMM YER ZMK ZWD", 2},
      {"IQD", 3}};
  for (const auto& [codes, digits] : official) {
    if (codes.find(code) != std::string_view::npos) return digits;
  }
  UErrorCode status = U_ZERO_ERROR;
  return ucurr_getDefaultFractionDigits(to_units(code).c_str(), &status);
}

std::string Currency::symbol(std::string_view locale) const { return currency_name(code, locale, UCURR_SYMBOL_NAME); }

bool Currency::equals(const Object& other, Meter& /*meter*/) const {
  const auto* that = dynamic_cast<const Currency*>(&other);
  return that != nullptr && code == that->code;
}

std::int32_t Currency::hash_code(Meter& meter) const { return painless::hash_code(Value::of_text(code), meter); }

}  // namespace troupe::painless
