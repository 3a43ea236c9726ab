#include "search/script/library/numbers/big_integer.hpp"

#include <functional>

#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

WideInteger integer_at(const Call& c, std::size_t index) { return c.object<BigInteger>(index).number(c.meter()); }

WideInteger divisor_at(const Call& c, std::size_t index) {
  WideInteger divisor = integer_at(c, index);
  if (divisor == 0) fail(arithmetic_exception, "BigInteger divide by zero");
  return divisor;
}

WideInteger modulus_at(const Call& c, std::size_t index) {
  WideInteger modulus = integer_at(c, index);
  if (modulus <= 0) fail(arithmetic_exception, "BigInteger: modulus not positive");
  return modulus;
}

std::int32_t bit_address(const Call& c) {
  if (c.integer(1) < 0) fail(arithmetic_exception, "Negative bit address");
  return c.integer(1);
}

WideInteger complement(const WideInteger& number) { return -number - 1; }
/// The number with the same bits as `number` up to the sign, or the opposite ones; never negative.
WideInteger without_sign(const WideInteger& number) { return number < 0 ? complement(number) : number; }

WideInteger shifted_left(const WideInteger& number, std::int64_t distance) {
  if (number == 0) return number;
  if (distance >= 0) {
    check_integer_bits(distance);
    return number * (WideInteger(1) << distance);
  }
  const WideInteger rest = without_sign(number) >> std::min(-distance, magnitude_bits(number));
  return number < 0 ? complement(rest) : rest;
}

WideInteger addressed_bit(const Call& c) { return shifted_left(1, bit_address(c)); }

WideInteger modulo(const WideInteger& number, const WideInteger& modulus) {
  const WideInteger remainder = number % modulus;
  return remainder < 0 ? remainder + modulus : remainder;
}

/// Euclid's algorithm: the greatest common divisor, and the multiple of `a` that leaves it modulo `b`.
std::pair<WideInteger, WideInteger> common_divisor(WideInteger a, WideInteger b, Meter& meter) {
  WideInteger factor = 1;
  for (WideInteger next = 0, quotient, remainder; b != 0;) {
    meter.spend(50 + 4 * b.backend().size());
    divide_qr(a, b, quotient, remainder);
    a = std::exchange(b, remainder);
    factor = std::exchange(next, factor - quotient * next);
  }
  return {a, factor};
}

WideInteger inverse(const WideInteger& number, const WideInteger& modulus, Meter& meter) {
  const auto [divisor, factor] = common_divisor(modulo(number, modulus), modulus, meter);
  if (divisor != 1) fail(arithmetic_exception, "BigInteger not invertible.");
  return modulo(factor, modulus);
}

WideInteger modular_power(const Call& c) {
  const WideInteger exponent = integer_at(c, 1);
  const WideInteger modulus = modulus_at(c, 2);
  const WideInteger base = modulo(integer_at(c, 0), modulus);
  const WideInteger bits = abs(exponent);
  WideInteger result = 1 % modulus;
  for (std::int64_t bit = magnitude_bits(bits); bit-- > 0;) {
    spend_on(modulus, c.meter());
    result = result * result % modulus;
    if (bit_test(bits, bit)) result = result * base % modulus;
  }
  return exponent < 0 ? inverse(result, modulus, c.meter()) : result;
}

WideInteger integer_power(const Call& c) {
  if (c.integer(1) < 0) fail(arithmetic_exception, "Negative exponent");
  return checked_power(integer_at(c, 0), c.integer(1));
}

Value count_bits(const Call& c) {
  const WideInteger bits = without_sign(integer_at(c, 0));
  int count = 0;
  for (const auto limb : std::span(bits.backend().limbs(), bits.backend().size())) count += std::popcount(limb);
  return Value::of_int(count);
}

Value to_bytes(const Call& c) {
  const WideInteger number = integer_at(c, 0);
  const Value array = make_array(c.heap(), Type::int8);
  for (std::int64_t byte = magnitude_bits(without_sign(number)) / 8; byte >= 0; --byte) {
    c.meter().spend(number.backend().size());
    const Value bits = Value::of_long(low_bits_of(shifted_left(number, -8 * byte)));
    array.as<List>().items.push_back(cast_number(bits, Type::int8));
  }
  return array;
}

Value quotient_and_remainder(const Call& c) {
  const WideInteger a = integer_at(c, 0);
  const WideInteger b = divisor_at(c, 1);
  return make_array(c.heap(), Type::def, std::array{BigInteger::make(c, a / b), BigInteger::make(c, a % b)});
}

/// A builtin from a lambda that gives a `WideInteger`.
template <class Function>
constexpr Builtin integral(std::string_view signatures, Function /*function*/, Receivers receivers = "BigInteger") {
  return {signatures, receivers, [](const Call& c) { return BigInteger::make(c, Function()(c)); }};
}

template <class Operator>
constexpr Builtin integer_operator(std::string_view signature) {
  return integral(signature, [](const Call& c) { return Operator()(integer_at(c, 0), integer_at(c, 1)); });
}

template <Type type>
constexpr Builtin exact_integer(std::string_view signature) {
  return {signature, "BigInteger", [](const Call& c) { return exact_value(integer_at(c, 0), type); }, type};
}

constexpr Builtin big_integer_table[] = {
    integral(
        "BigInteger.ZERO", [](const Call&) { return 0; }, no_receiver),
    integral(
        "BigInteger.ONE", [](const Call&) { return 1; }, no_receiver),
    integral(
        "BigInteger.TEN", [](const Call&) { return 10; }, no_receiver),
    integral(
        "BigInteger.valueOf/1", [](const Call& c) { return c.wide(0); }, no_receiver),
    integral(
        "new BigInteger/1|new BigInteger/2",
        [](const Call& c) { return BigInteger::parse(c.text(0), c.size() > 1 ? c.integer(1) : 10); }, no_receiver),

    integer_operator<std::plus<>>("add/1"),
    integer_operator<std::minus<>>("subtract/1"),
    integer_operator<std::multiplies<>>("multiply/1"),
    integral("divide/1", [](const Call& c) { return integer_at(c, 0) / divisor_at(c, 1); }),
    integral("remainder/1", [](const Call& c) { return integer_at(c, 0) % divisor_at(c, 1); }),
    {"divideAndRemainder/1", "BigInteger", quotient_and_remainder},
    integral("negate/0", [](const Call& c) { return -integer_at(c, 0); }),
    integral("abs/0", [](const Call& c) { return abs(integer_at(c, 0)); }),
    integral("max/1", [](const Call& c) { return WideInteger(std::max(integer_at(c, 0), integer_at(c, 1))); }),
    integral("min/1", [](const Call& c) { return WideInteger(std::min(integer_at(c, 0), integer_at(c, 1))); }),
    integral("pow/1", [](const Call& c) { return integer_power(c); }),
    integral(
        "gcd/1",
        [](const Call& c) { return common_divisor(abs(integer_at(c, 0)), abs(integer_at(c, 1)), c.meter()).first; }),
    integral("mod/1", [](const Call& c) { return modulo(integer_at(c, 0), modulus_at(c, 1)); }),
    integral("modInverse/1", [](const Call& c) { return inverse(integer_at(c, 0), modulus_at(c, 1), c.meter()); }),
    integral("modPow/2", [](const Call& c) { return modular_power(c); }),
    {"signum/0", "BigInteger", [](const Call& c) { return Value::of_int(integer_at(c, 0).sign()); }, Type::int32},

    integer_operator<std::bit_and<>>("and/1"),
    integer_operator<std::bit_or<>>("or/1"),
    integer_operator<std::bit_xor<>>("xor/1"),
    integral("not/0", [](const Call& c) { return complement(integer_at(c, 0)); }),
    integral("andNot/1", [](const Call& c) { return integer_at(c, 0) & complement(integer_at(c, 1)); }),
    integral("shiftLeft/1", [](const Call& c) { return shifted_left(integer_at(c, 0), c.integer(1)); }),
    integral("shiftRight/1", [](const Call& c) { return shifted_left(integer_at(c, 0), -std::int64_t{c.integer(1)}); }),
    integral("setBit/1", [](const Call& c) { return integer_at(c, 0) | addressed_bit(c); }),
    integral("clearBit/1", [](const Call& c) { return integer_at(c, 0) & complement(addressed_bit(c)); }),
    integral("flipBit/1", [](const Call& c) { return integer_at(c, 0) ^ addressed_bit(c); }),
    {"testBit/1", "BigInteger",
     [](const Call& c) { return Value::of_bool(shifted_left(integer_at(c, 0), -bit_address(c)) % 2 != 0); },
     Type::boolean},
    {"bitCount/0", "BigInteger", count_bits, Type::int32},
    {"bitLength/0", "BigInteger",
     [](const Call& c) { return Value::of_int(magnitude_bits(without_sign(integer_at(c, 0)))); }, Type::int32},
    {"getLowestSetBit/0", "BigInteger",
     [](const Call& c) {
       const WideInteger number = abs(integer_at(c, 0));
       return Value::of_int(number == 0 ? -1 : std::int64_t{lsb(number)});
     },
     Type::int32},

    exact_integer<Type::int8>("byteValueExact/0"),
    exact_integer<Type::int16>("shortValueExact/0"),
    exact_integer<Type::int32>("intValueExact/0"),
    exact_integer<Type::int64>("longValueExact/0"),
    {"toByteArray/0", "BigInteger", to_bytes},
    {"toString/1", "BigInteger",
     [](const Call& c) { return c.heap().copy(big_integer_text(c[0], c.integer(1), c.meter())); }, Type::string},
};

}  // namespace

std::span<const Builtin> big_integer_builtins() { return big_integer_table; }

Value BigInteger::make(const Call& c, const WideInteger& number) {
  spend_on(number, c.meter());
  return make_object<BigInteger>(c.heap(), number, c.heap());
}

WideInteger BigInteger::parse(std::string_view text, int radix) {
  if (!is_radix(radix)) fail(number_format_error, "Radix out of range");
  std::string_view rest = text;
  const bool negative = take_sign(rest);
  WideInteger number;
  if (take_digits(rest, radix, number) == 0 || !rest.empty()) fail_number(text, radix);
  return negative ? -number : number;
}

WideInteger BigInteger::number(Meter& meter) const {
  WideInteger loaded = number();
  spend_on(loaded, meter);
  return loaded;
}

bool BigInteger::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const BigInteger*>(&other);
  return that != nullptr && to_text(meter) == that->to_text(meter);
}

int BigInteger::compare_to(const Object& other) const {
  const auto* that = dynamic_cast<const BigInteger*>(&other);
  if (that == nullptr) fail_cast(object_value(other), java_name);
  return sign_of_order(number(), that->number());
}

std::string BigInteger::to_text(Meter& meter) const {
  meter.spend(digits_.size() / 64);
  return digits_.empty() ? integer_text(number(meter)) : std::string(digits_);
}

Value BigInteger::to_primitive() const {
  const WideInteger whole = number();
  if (const std::int64_t low = low_bits_of(whole); whole == low) return Value::of_long(low);
  if (whole > 0 && magnitude_bits(whole) == 64)
    return Value::of_double(static_cast<double>(whole.convert_to<std::uint64_t>()));
  const bool finite = magnitude_bits(whole) <= std::numeric_limits<double>::max_exponent;
  return Value::of_double(finite ? parse_real<double>(integer_text(whole)) : whole.sign() * HUGE_VAL);
}

Value big_integer_value(Heap& heap, std::uint64_t number) { return make_object<BigInteger>(heap, number, heap); }

Value big_integer_value(Heap& heap, std::string_view digits) { return make_object<BigInteger>(heap, digits); }

std::string big_integer_text(Value number, int radix, Meter& meter) {
  return integer_text(object_if<BigInteger>(number)->number(meter), is_radix(radix) ? radix : 10);
}

}  // namespace troupe::painless
