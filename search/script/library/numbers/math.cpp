// `Math`, and of `StrictMath` the functions that have one right result. Its others must give that of fdlibm to the last
// bit, which the C library does not promise.

#include <cfloat>
#include <cmath>
#include <numbers>
#include <random>

#include "search/script/library/numbers/real_function.hpp"

namespace troupe::painless {
namespace {

double java_max(double a, double b) { return std::isnan(a) || a > b || (a == b && !std::signbit(a)) ? a : b; }
double java_min(double a, double b) { return -java_max(-a, -b); }
double java_pow(double a, double b) { return std::fabs(a) == 1 && !std::isfinite(b) ? NAN : std::pow(a, b); }
double signum(double a) { return a > 0 ? 1 : a < 0 ? -1 : a; }
double to_radians(double degrees) { return degrees * (std::numbers::pi / 180); }
double to_degrees(double radians) { return radians * (180 / std::numbers::pi); }
/// The C library's own is off by more than Java allows.
double cube_root(double a) { return static_cast<double>(std::cbrt(static_cast<long double>(a))); }

double unit_in_last_place(double a) {
  if (!std::isfinite(a)) return std::fabs(a);
  return std::fabs(a) < DBL_MIN ? DBL_TRUE_MIN : std::ldexp(DBL_EPSILON, std::ilogb(a));
}

std::int64_t round_half_up(double a) {
  const double below = std::floor(a);
  return saturate<std::int64_t>(a - below >= 0.5 ? below + 1 : below);
}

Value random_fraction(const Call& /*call*/) {
  thread_local std::mt19937_64 engine(std::random_device{}());
  return Value::of_double(static_cast<double>(engine() >> 11) * 0x1p-53);
}

using Monotone = RealFunction::Monotone;

constexpr RealFunction math_function_table[] = {
    of_one_real<std::acos>("Math.acos/1"),
    of_one_real<std::asin>("Math.asin/1"),
    of_one_real<std::atan>("Math.atan/1", Monotone::everywhere),
    of_one_real<cube_root>("Math.cbrt/1", Monotone::everywhere),
    of_one_real<std::cos>("Math.cos/1"),
    of_one_real<std::cosh>("Math.cosh/1"),
    of_one_real<std::exp>("Math.exp/1", Monotone::everywhere),
    of_one_real<std::expm1>("Math.expm1/1", Monotone::everywhere),
    of_one_real<std::log>("Math.log/1", Monotone::everywhere),
    of_one_real<std::log10>("Math.log10/1", Monotone::everywhere),
    of_one_real<std::log1p>("Math.log1p/1", Monotone::everywhere),
    of_one_real<std::sin>("Math.sin/1"),
    of_one_real<std::sinh>("Math.sinh/1"),
    of_one_real<std::tan>("Math.tan/1"),
    of_one_real<std::tanh>("Math.tanh/1", Monotone::everywhere),
    of_two_reals<std::atan2>("Math.atan2/2"),
    of_two_reals<std::hypot>("Math.hypot/2"),
    of_two_reals<java_pow>("Math.pow/2", Monotone::from_zero),

    of_one_real<std::fabs>("Math.abs/1|StrictMath.abs/1", Monotone::from_zero),
    of_one_real<std::ceil>("Math.ceil/1|StrictMath.ceil/1", Monotone::everywhere),
    of_one_real<std::floor>("Math.floor/1|StrictMath.floor/1", Monotone::everywhere),
    of_one_real<std::rint>("Math.rint/1|StrictMath.rint/1", Monotone::everywhere),
    of_one_real<signum>("Math.signum/1|StrictMath.signum/1", Monotone::everywhere),
    of_one_real<std::sqrt>("Math.sqrt/1|StrictMath.sqrt/1", Monotone::everywhere),
    of_one_real<to_degrees>("Math.toDegrees/1|StrictMath.toDegrees/1"),
    of_one_real<to_radians>("Math.toRadians/1|StrictMath.toRadians/1"),
    of_one_real<unit_in_last_place>("Math.ulp/1|StrictMath.ulp/1"),
    of_two_reals<std::remainder>("Math.IEEEremainder/2|StrictMath.IEEEremainder/2"),
    of_two_reals<std::nextafter>("Math.nextAfter/2|StrictMath.nextAfter/2"),
    of_two_reals<java_max>("Math.max/2|StrictMath.max/2|Double.max/2", Monotone::everywhere),
    of_two_reals<java_min>("Math.min/2|StrictMath.min/2|Double.min/2", Monotone::everywhere),
};

constexpr Builtin math_table[] = {
    plain("Float.max/2", [](float a, float b) { return static_cast<float>(java_max(a, b)); }),
    plain("Float.min/2", [](float a, float b) { return static_cast<float>(java_min(a, b)); }),
    plain("Math.copySign/2|StrictMath.copySign/2",
          [](double a, double sign) { return std::copysign(a, std::isnan(sign) ? 1 : sign); }),
    plain("Math.nextUp/1|StrictMath.nextUp/1", [](double a) { return std::nextafter(a, HUGE_VAL); }),
    plain("Math.nextDown/1|StrictMath.nextDown/1", [](double a) { return std::nextafter(a, -HUGE_VAL); }),
    plain("Math.scalb/2|StrictMath.scalb/2", [](double a, std::int32_t power) { return std::ldexp(a, power); }),
    plain("Math.round/1|StrictMath.round/1", [](double a) { return round_half_up(a); }),
    {"Math.random/0|StrictMath.random/0", no_receiver, random_fraction, Type::float64, true},
    plain("Math.PI|StrictMath.PI", [] { return std::numbers::pi; }),
    plain("Math.E|StrictMath.E", [] { return std::numbers::e; }),
};

}  // namespace

std::span<const Builtin> math_builtins() { return math_table; }
std::span<const Builtin> math_function_builtins() { return builtins_of<math_function_table>(); }
std::span<const RealFunction> math_functions() { return math_function_table; }

}  // namespace troupe::painless
