// `Float`, `Double`, `Boolean`, and what every `Number` has.

#include <absl/strings/match.h>

#include <array>
#include <cmath>

#include "base/number_text.hpp"
#include "search/script/library/numbers/big_number.hpp"
#include "search/script/library/numbers/number_syntax.hpp"
#include "search/script/library/numbers/primitives.hpp"

namespace troupe::painless {
namespace {

template <Type type>
Value narrowed(const Call& c) {
  return is_number(c[0].type) ? cast_number(c[0], type) : c.object<BigNumber>(0).narrowed(type, c.meter());
}

template <Type type>
constexpr Builtin narrowing(std::string_view signature) {
  Receivers numbers("Number");
  numbers.types = number_types;
  return {signature, numbers, narrowed<type>, type};
}

/// All NaNs have the same bits here.
template <class Bits, class T>
Bits bits_of_real(T value) {
  return std::bit_cast<Bits>(std::isnan(value) ? std::numeric_limits<T>::quiet_NaN() : value);
}

/// What `Float` and `Double` both have. The signatures lack the name of the class.
template <class T, class Limits = std::numeric_limits<T>>
constexpr auto real_members = std::array{
    plain("MAX_VALUE", [] { return Limits::max(); }),
    plain("MIN_VALUE", [] { return Limits::denorm_min(); }),
    plain("MIN_NORMAL", [] { return Limits::min(); }),
    plain("NaN", [] { return Limits::quiet_NaN(); }),
    plain("POSITIVE_INFINITY", [] { return Limits::infinity(); }),
    plain("NEGATIVE_INFINITY", [] { return -Limits::infinity(); }),
    constant<Limits::max_exponent - 1>("MAX_EXPONENT"),
    constant<Limits::min_exponent - 1>("MIN_EXPONENT"),
    constant<std::int32_t{sizeof(T)}>("BYTES"),
    constant<std::int32_t{sizeof(T) * 8}>("SIZE"),
    boxed(plain("valueOf/1", [](T a) { return a; })),
    hashing<T>("hashCode/1"),
    plain("compare/2", [](T a, T b) { return compare_to(primitive_value(a), primitive_value(b)); }),
    plain("sum/2", [](T a, T b) { return a + b; }),
    plain("isNaN/1", [](T a) { return std::isnan(a); }),
    plain("isInfinite/1", [](T a) { return std::isinf(a); }),
    plain("isFinite/1", [](T a) { return std::isfinite(a); }),
    plain("toString/1", [](T a) { return java_text(a); }),
    plain("toHexString/1", [](T a) { return hex_text(a); }),
};

Value parsed_boolean(const Call& c) {
  const std::string_view text = c[0].is_null() ? "" : c.text(0);
  return Value::of_bool(absl::EqualsIgnoreCase({text.data(), text.size()}, "true"));
}

constexpr Types real_types = types(Type::float32, Type::float64);

constexpr Builtin real_table[] = {
    narrowing<Type::int8>("byteValue/0"),
    narrowing<Type::int16>("shortValue/0"),
    narrowing<Type::int32>("intValue/0"),
    narrowing<Type::int64>("longValue/0"),
    narrowing<Type::float32>("floatValue/0"),
    narrowing<Type::float64>("doubleValue/0"),
    plain(
        "isNaN/0", [](double a) { return std::isnan(a); }, real_types),
    plain(
        "isInfinite/0", [](double a) { return std::isinf(a); }, real_types),

    plain("Float.parseFloat/1", [](std::string_view text) { return parse_real<float>(text); }),
    plain("Float.floatToIntBits/1", [](float a) { return bits_of_real<std::int32_t>(a); }),
    plain("Float.floatToRawIntBits/1", [](float a) { return std::bit_cast<std::int32_t>(a); }),
    plain("Float.intBitsToFloat/1", [](std::int32_t bits) { return std::bit_cast<float>(bits); }),
    plain("Double.parseDouble/1", [](std::string_view text) { return parse_real<double>(text); }),
    plain("Double.doubleToLongBits/1", [](double a) { return bits_of_real<std::int64_t>(a); }),
    plain("Double.doubleToRawLongBits/1", [](double a) { return std::bit_cast<std::int64_t>(a); }),
    plain("Double.longBitsToDouble/1", [](std::int64_t bits) { return std::bit_cast<double>(bits); }),

    boxed(constant<true>("Boolean.TRUE")),
    boxed(constant<false>("Boolean.FALSE")),
    boxed(plain("Boolean.valueOf/1", [](bool a) { return a; })),
    hashing<bool>("Boolean.hashCode/1"),
    {"Boolean.parseBoolean/1", no_receiver, parsed_boolean, Type::boolean},
    plain("Boolean.compare/2", [](bool a, bool b) { return sign_of_order(a, b); }),
    plain("Boolean.logicalAnd/2", [](bool a, bool b) { return a && b; }),
    plain("Boolean.logicalOr/2", [](bool a, bool b) { return a || b; }),
    plain("Boolean.logicalXor/2", [](bool a, bool b) { return a != b; }),
    plain("Boolean.toString/1", [](bool a) { return std::string(a ? "true" : "false"); }),
    plain(
        "booleanValue/0", [](bool a) { return a; }, types(Type::boolean)),
};

}  // namespace

std::span<const Builtin> real_builtins() {
  static const StaticMembers members(
      {{"", real_table}, {"Float.", real_members<float>}, {"Double.", real_members<double>}});
  return members.table;
}

}  // namespace troupe::painless
