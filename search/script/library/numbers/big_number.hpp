#pragma once

// What the rest of the program needs of `BigInteger` and `BigDecimal`.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "search/script/painless/object.hpp"

namespace troupe::painless {

inline constexpr ObjectClass big_integer_class{"java.math.BigInteger", "Number Comparable"};
inline constexpr ObjectClass big_decimal_class{"java.math.BigDecimal", "Number Comparable"};

class BigNumber : public Object {
 public:
  static constexpr std::string_view java_name = "java.lang.Number";

  bool is_integer() const { return &java_class() == &big_integer_class; }
  /// As `intValue`, `doubleValue` and so on.
  Value narrowed(Type type, Meter& meter) const;
  /// A `long` for an integer that fits one, and otherwise the nearest `double`.
  virtual Value to_primitive() const = 0;
  Json to_json(Meter& meter) const override { return Json::parse(to_text(meter)); }

 protected:
  ~BigNumber() = default;
  /// Of the part before the point.
  virtual std::int64_t low_bits(Meter& meter) const = 0;
};

/// What a sort, a score or an aggregation makes of `value`: itself, unless it is a `BigNumber`.
inline Value unboxed(Value value) {
  const BigNumber* big = value.type == Type::object ? object_if<BigNumber>(value) : nullptr;
  return big == nullptr ? value : big->to_primitive();
}

/// What an operator or a cast makes of `value`, where the other operand or the target is of the type `beside`. Painless
/// would cut a `BigNumber` down to that type; here it becomes a `long` only if it is one, and a `double` only beside
/// one.
inline Value as_operand(Value value, Type beside) {
  const Value number = unboxed(value);
  return number.type == Type::int64 || is_real(beside) ? number : value;
}

/// Negative, zero or positive, if each is a `BigNumber` or an integer.
std::optional<int> exact_order(Value a, Value b, Meter& meter);

Value big_integer_value(Heap& heap, std::uint64_t number);
/// `digits` are as in JSON, and not copied. There may be any number of them if the script only passes them on.
Value big_integer_value(Heap& heap, std::string_view digits);
/// As `BigInteger.toString(radix)`.
std::string big_integer_text(Value number, int radix, Meter& meter);

}  // namespace troupe::painless
