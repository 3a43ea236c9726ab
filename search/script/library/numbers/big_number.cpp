#include "search/script/library/numbers/big_number.hpp"

#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::painless {

Value BigNumber::narrowed(Type type, Meter& meter) const {
  if (type == Type::float32) return Value::of_float(parse_real<float>(to_text(meter)));
  if (type == Type::float64) return cast_number(to_primitive(), type);
  return cast_number(Value::of_long(low_bits(meter)), type);
}

}  // namespace troupe::painless
