#include "search/script/library/library.hpp"
#include "search/script/library/numbers/big_decimal.hpp"
#include "search/script/library/numbers/currency.hpp"
#include "search/script/library/numbers/decimal_format.hpp"

namespace troupe::painless {

std::span<const Builtin> math_builtins();
std::span<const Builtin> math_function_builtins();
std::span<const Builtin> integer_builtins();
std::span<const Builtin> real_builtins();
std::span<const Builtin> big_integer_builtins();
std::span<const Builtin> big_decimal_builtins();
std::span<const Builtin> currency_builtins();
std::span<const Builtin> number_symbol_builtins();
std::span<const Builtin> decimal_format_builtins();

Package number_package() {
  return {{math_function_builtins(), math_builtins(), integer_builtins(), real_builtins(), big_integer_builtins(),
           big_decimal_builtins(), enum_builtins<rounding_mode_class>(), currency_builtins(), number_symbol_builtins(),
           decimal_format_builtins()},
          {&big_integer_class, &big_decimal_class, &MathContext::object_class, &rounding_mode_class,
           &Currency::object_class, &NumberSymbols::object_class, &DecimalFormat::object_class}};
}

}  // namespace troupe::painless
