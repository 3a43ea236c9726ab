#include "search/script/library/numbers/big_decimal.hpp"

#include "base/number_text.hpp"
#include "search/script/library/numbers/big_integer.hpp"
#include "search/script/library/numbers/number_syntax.hpp"

namespace troupe::painless {
namespace {

Decimal decimal_at(const Call& c, std::size_t index) { return c.object<BigDecimal>(index).number(c.meter()); }

/// Unlimited if the call has no such argument.
Precision precision_at(const Call& c, std::size_t index) {
  return c.size() > index ? c.object<MathContext>(index).precision : Precision{};
}

Decimal whole_part(const Call& c) { return integral_quotient(decimal_at(c, 0), decimal_at(c, 1), precision_at(c, 2)); }

Decimal remainder_part(const Call& c) {
  return sum(decimal_at(c, 0), product(whole_part(c), decimal_at(c, 1)).negated());
}

Decimal point_moved_left(const Decimal& number, std::int64_t places) {
  const Decimal moved(number.unscaled, number.scale + places);
  return moved.scale < 0 ? moved.rescaled(0, Rounding::down) : moved;
}

Decimal without_zeros(const Decimal& number) { return number.unscaled == 0 ? Decimal(0) : number.stripped(INT64_MIN); }

/// The receiver if they are equal.
template <int sign>
Value extreme_decimal(const Call& c) {
  return c[compare(decimal_at(c, 0), decimal_at(c, 1)) * sign >= 0 ? 0 : 1];
}

WideInteger to_integer(const Call& c, Rounding mode) { return decimal_at(c, 0).rescaled(0, mode).unscaled; }

template <Type type>
Value exact_decimal(const Call& c) {
  const Decimal number = decimal_at(c, 0);
  if (number.unscaled != 0 && number.scale < -19) fail(arithmetic_exception, "Overflow");
  return exact_value(to_integer(c, Rounding::unnecessary), type);
}

/// A builtin from a lambda that gives a `Decimal`, which is rounded if there is an argument at `context`.
template <std::size_t context = max_arguments, class Function>
constexpr Builtin decimal(std::string_view signatures, Function /*function*/, Receivers receivers = "BigDecimal") {
  return {signatures, receivers, [](const Call& c) {
            const Precision precision = precision_at(c, context);
            return BigDecimal::make(c, Function()(c).rounded(precision));
          }};
}

Value new_math_context(const Call& c) {
  if (c.integer(0) < 0) throw illegal_argument("Digits < 0");
  return make_object<MathContext>(c.heap(),
                                  Precision{c.integer(0), c.size() > 1 ? as_rounding(c[1]) : Rounding::half_up});
}

template <int digits, Rounding mode = Rounding::half_even>
Value known_math_context(const Call& /*call*/) {
  static const MathContext context({digits, mode});
  return object_value(context);
}

constexpr Builtin big_decimal_table[] = {
    decimal(
        "BigDecimal.ZERO", [](const Call&) { return Decimal(0); }, no_receiver),
    decimal(
        "BigDecimal.ONE", [](const Call&) { return Decimal(1); }, no_receiver),
    decimal(
        "BigDecimal.TEN", [](const Call&) { return Decimal(10); }, no_receiver),
    decimal(
        "BigDecimal.valueOf/1", [](const Call& c) { return Decimal::parse(java_text(c.real(0))); }, no_receiver),
    decimal<1>(
        "new BigDecimal/1|new BigDecimal/2", [](const Call& c) { return Decimal::parse(c.text(0)); }, no_receiver),

    decimal<1>("plus/0|plus/1|round/1", [](const Call& c) { return decimal_at(c, 0); }),
    decimal<1>("abs/0|abs/1", [](const Call& c) { return decimal_at(c, 0).magnitude(); }),
    decimal<1>("negate/0|negate/1", [](const Call& c) { return decimal_at(c, 0).negated(); }),
    decimal<2>("add/1|add/2", [](const Call& c) { return sum(decimal_at(c, 0), decimal_at(c, 1)); }),
    decimal<2>("subtract/1|subtract/2",
               [](const Call& c) { return sum(decimal_at(c, 0), decimal_at(c, 1).negated()); }),
    decimal<2>("multiply/1|multiply/2", [](const Call& c) { return product(decimal_at(c, 0), decimal_at(c, 1)); }),
    decimal("divide/1|divide/2",
            [](const Call& c) { return quotient(decimal_at(c, 0), decimal_at(c, 1), precision_at(c, 2)); }),
    decimal("divideToIntegralValue/1|divideToIntegralValue/2", [](const Call& c) { return whole_part(c); }),
    decimal("remainder/1|remainder/2", [](const Call& c) { return remainder_part(c); }),
    {"divideAndRemainder/1|divideAndRemainder/2", "BigDecimal",
     [](const Call& c) {
       const std::array parts{BigDecimal::make(c, whole_part(c)), BigDecimal::make(c, remainder_part(c))};
       return make_array(c.heap(), Type::def, parts);
     }},
    decimal("pow/1|pow/2",
            [](const Call& c) { return power(decimal_at(c, 0), c.integer(1), precision_at(c, 2), c.meter()); }),
    {"max/1", "BigDecimal", extreme_decimal<1>},
    {"min/1", "BigDecimal", extreme_decimal<-1>},

    decimal("setScale/1", [](const Call& c) { return decimal_at(c, 0).rescaled(c.integer(1), Rounding::unnecessary); }),
    decimal("setScale/2", [](const Call& c) { return decimal_at(c, 0).rescaled(c.integer(1), as_rounding(c[2])); }),
    decimal("stripTrailingZeros/0", [](const Call& c) { return without_zeros(decimal_at(c, 0)); }),
    decimal("movePointLeft/1", [](const Call& c) { return point_moved_left(decimal_at(c, 0), c.integer(1)); }),
    decimal("movePointRight/1",
            [](const Call& c) { return point_moved_left(decimal_at(c, 0), -std::int64_t{c.integer(1)}); }),
    decimal("scaleByPowerOfTen/1",
            [](const Call& c) {
              const Decimal number = decimal_at(c, 0);
              return Decimal(number.unscaled, number.scale - c.integer(1));
            }),
    decimal("ulp/0", [](const Call& c) { return Decimal(1, decimal_at(c, 0).scale); }),
    {"scale/0", "BigDecimal", [](const Call& c) { return Value::of_int(decimal_at(c, 0).scale); }, Type::int32},
    {"precision/0", "BigDecimal", [](const Call& c) { return Value::of_int(decimal_at(c, 0).precision()); },
     Type::int32},
    {"signum/0", "BigDecimal", [](const Call& c) { return Value::of_int(decimal_at(c, 0).unscaled.sign()); },
     Type::int32},

    {"toBigInteger/0", "BigDecimal", [](const Call& c) { return BigInteger::make(c, to_integer(c, Rounding::down)); }},
    {"toBigIntegerExact/0", "BigDecimal",
     [](const Call& c) { return BigInteger::make(c, to_integer(c, Rounding::unnecessary)); }},
    {"byteValueExact/0", "BigDecimal", exact_decimal<Type::int8>, Type::int8},
    {"shortValueExact/0", "BigDecimal", exact_decimal<Type::int16>, Type::int16},
    {"intValueExact/0", "BigDecimal", exact_decimal<Type::int32>, Type::int32},
    {"longValueExact/0", "BigDecimal", exact_decimal<Type::int64>, Type::int64},
    {"toPlainString/0", "BigDecimal", [](const Call& c) { return c.heap().copy(decimal_at(c, 0).plain_text()); },
     Type::string},
    {"toEngineeringString/0", "BigDecimal", [](const Call& c) { return c.heap().copy(decimal_at(c, 0).text(true)); },
     Type::string},

    {"new MathContext/1|new MathContext/2", no_receiver, new_math_context},
    {"MathContext.DECIMAL32", no_receiver, known_math_context<7>},
    {"MathContext.DECIMAL64", no_receiver, known_math_context<16>},
    {"MathContext.DECIMAL128", no_receiver, known_math_context<34>},
    {"MathContext.UNLIMITED", no_receiver, known_math_context<0, Rounding::half_up>},
    {"getPrecision/0", "MathContext", [](const Call& c) { return Value::of_int(precision_at(c, 0).digits); },
     Type::int32},
    {"getRoundingMode/0", "MathContext", [](const Call& c) { return rounding_value(precision_at(c, 0).mode); }},
};

}  // namespace

std::span<const Builtin> big_decimal_builtins() { return big_decimal_table; }

Value BigDecimal::make(const Call& c, const Decimal& number) {
  spend_on(number.unscaled, c.meter());
  return make_object<BigDecimal>(c.heap(), number, c.heap());
}

Decimal BigDecimal::number(Meter& meter) const {
  Decimal loaded = number();
  spend_on(loaded.unscaled, meter);
  // To align it with another number may take a power of ten that is as long as its scale.
  const std::size_t limbs = std::min(std::abs(scale_), max_integer_bits / 3) / 19;
  meter.spend(limbs * limbs);
  return loaded;
}

bool BigDecimal::equals(const Object& other, Meter& meter) const {
  const auto* that = dynamic_cast<const BigDecimal*>(&other);
  return that != nullptr && scale_ == that->scale_ && number(meter).unscaled == that->number().unscaled;
}

std::int32_t BigDecimal::hash_code(Meter& meter) const {
  return static_cast<std::int32_t>(31 * integer_hash(number(meter).unscaled) + static_cast<std::uint32_t>(scale_));
}

int BigDecimal::compare_to(const Object& other) const {
  const auto* that = dynamic_cast<const BigDecimal*>(&other);
  if (that == nullptr) fail_cast(object_value(other), java_name);
  return compare(number(), that->number());
}

Json BigDecimal::to_json(Meter& meter) const {
  // No other kind of number keeps its digits as they are written.
  return scale_ == 0 ? BigNumber::to_json(meter) : Json::BigInteger{to_text(meter)};
}

Value BigDecimal::to_primitive() const { return Value::of_double(parse_real<double>(number().text())); }

std::int64_t BigDecimal::low_bits(Meter& meter) const {
  // Each power of ten moves the bits up by one.
  return scale_ <= -64 ? 0 : low_bits_of(number(meter).rescaled(0, Rounding::down).unscaled);
}

std::optional<int> exact_order(Value a, Value b, Meter& meter) {
  const auto exact = [&](Value value) -> std::optional<Decimal> {
    if (is_integral(value.type)) return Decimal(value.bits);
    if (const auto* whole = object_if<BigInteger>(value)) return Decimal(whole->number(meter));
    const auto* fractional = object_if<BigDecimal>(value);
    return fractional == nullptr ? std::nullopt : std::optional(fractional->number(meter));
  };
  const std::optional<Decimal> left = exact(a);
  const std::optional<Decimal> right = left ? exact(b) : std::nullopt;
  return right ? std::optional(compare(*left, *right)) : std::nullopt;
}

bool MathContext::equals(const Object& other, Meter& /*meter*/) const {
  const auto* that = dynamic_cast<const MathContext*>(&other);
  return that != nullptr && precision == that->precision;
}

std::string MathContext::to_text(Meter& /*meter*/) const {
  return fmt::format("precision={} roundingMode={}", precision.digits,
                     rounding_mode_class.name_of(static_cast<std::size_t>(precision.mode)));
}

}  // namespace troupe::painless
