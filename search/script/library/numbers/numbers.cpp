// `Math` and the boxed primitives.

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>

#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "base/number_text.hpp"
#include "search/script/library/library.hpp"
#include "search/script/painless/object_methods.hpp"

namespace troupe::painless {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

template <double (*function)(double)>
constexpr Builtin math(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return Value::of_double(function(c.real(0))); }, Type::float64};
}

template <double (*function)(double, double)>
constexpr Builtin math2(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return Value::of_double(function(c.real(0), c.real(1))); },
          Type::float64};
}

template <Type type>
constexpr Builtin narrowing(std::string_view signature) {
  return {signature, number_types, [](const Call& c) { return cast_number(c[0], type); }, type};
}

template <Type type>
constexpr Builtin comparing(std::string_view signature) {
  return {signature, no_receiver,
          [](const Call& c) { return Value::of_int(compare_to(convert(c[0], type), convert(c[1], type))); },
          Type::int32};
}

template <Type type>
constexpr Builtin boxing(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return convert(c[0], type); }};
}

template <Type type>
constexpr Builtin summing(std::string_view signature) {
  return {signature, no_receiver,
          [](const Call& c) { return calculate(Op::add, convert(c[0], type), convert(c[1], type)); }, type};
}

double java_max(double a, double b) { return std::isnan(a) || a > b || (a == b && !std::signbit(a)) ? a : b; }
double java_min(double a, double b) { return -java_max(-a, -b); }
double java_pow(double a, double b) { return std::fabs(a) == 1 && !std::isfinite(b) ? NAN : std::pow(a, b); }
double signum(double a) { return a > 0 ? 1 : a < 0 ? -1 : a; }
double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }

Value round_half_up(const Call& c) {
  const double below = std::floor(c.real(0));
  return Value::of_long(saturate<std::int64_t>(c.real(0) - below >= 0.5 ? below + 1 : below));
}

Value random_fraction(const Call& /*call*/) {
  thread_local std::mt19937_64 engine(std::random_device{}());
  return Value::of_double(static_cast<double>(engine() >> 11) * 0x1p-53);
}

template <class T>
T parsed(std::string_view text) {
  if constexpr (std::is_floating_point_v<T>) {
    const auto trimmed = absl::StripAsciiWhitespace({text.data(), text.size()});
    text = {trimmed.data(), trimmed.size()};
  }
  const auto value = parse_number<T>(text);
  if (!value) fail("number_format_exception", fmt::format("For input string: \"{}\"", text));
  return *value;
}

constexpr Builtin number_table[] = {
    math<std::fabs>("Math.abs/1"),
    math<std::acos>("Math.acos/1"),
    math<std::asin>("Math.asin/1"),
    math<std::atan>("Math.atan/1"),
    math<std::cbrt>("Math.cbrt/1"),
    math<std::ceil>("Math.ceil/1"),
    math<std::cos>("Math.cos/1"),
    math<std::cosh>("Math.cosh/1"),
    math<std::exp>("Math.exp/1"),
    math<std::expm1>("Math.expm1/1"),
    math<std::floor>("Math.floor/1"),
    math<std::log>("Math.log/1"),
    math<std::log10>("Math.log10/1"),
    math<std::log1p>("Math.log1p/1"),
    math<std::rint>("Math.rint/1"),
    math<signum>("Math.signum/1"),
    math<std::sin>("Math.sin/1"),
    math<std::sinh>("Math.sinh/1"),
    math<std::sqrt>("Math.sqrt/1"),
    math<std::tan>("Math.tan/1"),
    math<std::tanh>("Math.tanh/1"),
    math<to_degrees>("Math.toDegrees/1"),
    math<to_radians>("Math.toRadians/1"),
    math2<std::atan2>("Math.atan2/2"),
    math2<std::hypot>("Math.hypot/2"),
    math2<java_pow>("Math.pow/2"),
    math2<std::remainder>("Math.IEEEremainder/2"),
    math2<java_max>("Math.max/2|Double.max/2"),
    math2<java_min>("Math.min/2|Double.min/2"),
    {"Math.round/1", no_receiver, round_half_up, Type::int64},
    {"Math.random/0", no_receiver, random_fraction, Type::float64, true},
    {"Math.PI", no_receiver, [](const Call&) { return Value::of_double(std::numbers::pi); }, Type::float64},
    {"Math.E", no_receiver, [](const Call&) { return Value::of_double(std::numbers::e); }, Type::float64},

    narrowing<Type::int8>("byteValue/0"),
    narrowing<Type::int16>("shortValue/0"),
    narrowing<Type::int32>("intValue/0"),
    narrowing<Type::int64>("longValue/0"),
    narrowing<Type::float32>("floatValue/0"),
    narrowing<Type::float64>("doubleValue/0"),
    comparing<Type::int32>("Integer.compare/2"),
    comparing<Type::int64>("Long.compare/2"),
    comparing<Type::float32>("Float.compare/2"),
    comparing<Type::float64>("Double.compare/2"),
    boxing<Type::int32>("Integer.valueOf/1"),
    boxing<Type::int64>("Long.valueOf/1"),
    boxing<Type::float32>("Float.valueOf/1"),
    boxing<Type::float64>("Double.valueOf/1"),
    boxing<Type::boolean>("Boolean.valueOf/1"),
    summing<Type::int32>("Integer.sum/2"),
    summing<Type::int64>("Long.sum/2"),
    summing<Type::float64>("Double.sum/2"),
    {"booleanValue/0", types(Type::boolean), [](const Call& c) { return c[0]; }, Type::boolean},
    {"Integer.max/2", no_receiver, [](const Call& c) { return Value::of_int(std::max(c.integer(0), c.integer(1))); },
     Type::int32},
    {"Integer.min/2", no_receiver, [](const Call& c) { return Value::of_int(std::min(c.integer(0), c.integer(1))); },
     Type::int32},
    {"Long.max/2", no_receiver, [](const Call& c) { return Value::of_long(std::max(c.wide(0), c.wide(1))); },
     Type::int64},
    {"Long.min/2", no_receiver, [](const Call& c) { return Value::of_long(std::min(c.wide(0), c.wide(1))); },
     Type::int64},

    {"Integer.parseInt/1", no_receiver, [](const Call& c) { return Value::of_int(parsed<std::int32_t>(c.text(0))); },
     Type::int32},
    {"Long.parseLong/1", no_receiver, [](const Call& c) { return Value::of_long(parsed<std::int64_t>(c.text(0))); },
     Type::int64},
    {"Float.parseFloat/1", no_receiver, [](const Call& c) { return Value::of_float(parsed<float>(c.text(0))); },
     Type::float32},
    {"Double.parseDouble/1", no_receiver, [](const Call& c) { return Value::of_double(parsed<double>(c.text(0))); },
     Type::float64},
    {"Boolean.parseBoolean/1", no_receiver,
     [](const Call& c) {
       return Value::of_bool(!c[0].is_null() && absl::EqualsIgnoreCase(std::string(c.text(0)), "true"));
     },
     Type::boolean},
    {"Double.toString/1", no_receiver, [](const Call& c) { return c.heap().copy(java_text(c.real(0))); }, Type::string},

    {"Double.isNaN/1|Float.isNaN/1", no_receiver, [](const Call& c) { return Value::of_bool(std::isnan(c.real(0))); },
     Type::boolean},
    {"Double.isInfinite/1|Float.isInfinite/1", no_receiver,
     [](const Call& c) { return Value::of_bool(std::isinf(c.real(0))); }, Type::boolean},
    {"Double.isFinite/1|Float.isFinite/1", no_receiver,
     [](const Call& c) { return Value::of_bool(std::isfinite(c.real(0))); }, Type::boolean},
    {"isNaN/0", types(Type::float32, Type::float64),
     [](const Call& c) { return Value::of_bool(std::isnan(c.real(0))); }, Type::boolean},
    {"isInfinite/0", types(Type::float32, Type::float64),
     [](const Call& c) { return Value::of_bool(std::isinf(c.real(0))); }, Type::boolean},

    {"Integer.MAX_VALUE", no_receiver, [](const Call&) { return Value::of_int(INT32_MAX); }, Type::int32},
    {"Integer.MIN_VALUE", no_receiver, [](const Call&) { return Value::of_int(INT32_MIN); }, Type::int32},
    {"Long.MAX_VALUE", no_receiver, [](const Call&) { return Value::of_long(INT64_MAX); }, Type::int64},
    {"Long.MIN_VALUE", no_receiver, [](const Call&) { return Value::of_long(INT64_MIN); }, Type::int64},
    {"Float.MAX_VALUE", no_receiver, [](const Call&) { return Value::of_float(FLT_MAX); }, Type::float32},
    {"Float.MIN_VALUE", no_receiver, [](const Call&) { return Value::of_float(FLT_TRUE_MIN); }, Type::float32},
    {"Double.MAX_VALUE", no_receiver, [](const Call&) { return Value::of_double(DBL_MAX); }, Type::float64},
    {"Double.MIN_VALUE", no_receiver, [](const Call&) { return Value::of_double(DBL_TRUE_MIN); }, Type::float64},
    {"Double.NaN", no_receiver, [](const Call&) { return Value::of_double(NAN); }, Type::float64},
    {"Double.POSITIVE_INFINITY", no_receiver, [](const Call&) { return Value::of_double(infinity); }, Type::float64},
    {"Double.NEGATIVE_INFINITY", no_receiver, [](const Call&) { return Value::of_double(-infinity); }, Type::float64},
};

}  // namespace

std::span<const Builtin> number_builtins() { return number_table; }

}  // namespace troupe::painless
