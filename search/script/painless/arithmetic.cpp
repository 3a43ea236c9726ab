#include "search/script/painless/arithmetic.hpp"

#include <array>

#include "base/error.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/painless/utf16.hpp"

namespace troupe::painless {
namespace {

[[noreturn]] void fail_operands(Op op, Value a, Value b) {
  // A bitwise operator has refused its left operand before it looks at the right one.
  const bool meets_null = a.is_null() || (b.is_null() && (!is_bitwise(op) || is_integral(a.type)));
  fail(meets_null ? null_pointer_exception : class_cast_exception,
       fmt::format("Cannot apply [{}] operation to types [{}] and [{}].", op_symbol(op), class_name(a), class_name(b)));
}

}  // namespace

std::string_view op_symbol(Op op) {
  static constexpr std::array<std::string_view, 20> symbols = {
      "", "+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>", ">>>", "<", "<=", ">", ">=", "==", "!=", "===", "!=="};
  return symbols[static_cast<int>(op)];
}

Value convert(Value value, Type to, bool written) {
  if (value.type == to || to == Type::def || (value.is_null() && to == Type::string)) return value;
  if (is_number(value.type) && is_number(to) && (written || widens(value.type, to))) return cast_number(value, to);
  if (written && to == Type::character && value.type == Type::string && unit_count(value.text()) == 1) {
    return Value::of_bits(to, to_units(value.text())[0]);
  }
  if (const Value number = as_operand(value, to); number.type != value.type && is_number(to))
    return convert(number, to, written);
  if (value.is_null()) fail_cast(value, type_name(to));
  fail(class_cast_exception,
       fmt::format("cannot {} cast def [{}] to {}", written ? "explicitly" : "implicitly",
                   is_primitive(value.type) ? type_name(value.type) : class_name(value), type_name(to)));
}

Value calculate(Op op, Value a, Value b) {
  const Type type = operand_type(op, a.type, b.type);
  if (type == Type::null) fail_operands(op, a, b);
  if (is_real(type)) {
    const double left = cast_number(a, type).real();
    const double right = cast_number(b, type).real();
    if (is_comparison(op)) return Value::of_bool(comparison_result(op, left, right));
    return cast_number(Value::of_double(real_result(op, left, right)), type);
  }
  if (is_comparison(op)) return Value::of_bool(comparison_result(op, a.bits, b.bits));
  if (b.bits == 0 && (op == Op::divide || op == Op::remainder)) fail(arithmetic_exception, "/ by zero");
  return Value::of_bits(type, integer_result(op, a.bits, b.bits, type == Type::int64));
}

}  // namespace troupe::painless
