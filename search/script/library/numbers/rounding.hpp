#pragma once

#include <cstdint>

#include "search/script/library/enumerator.hpp"

namespace troupe::painless {

enum class Rounding : std::uint8_t { up, down, ceiling, floor, half_up, half_down, half_even, unnecessary };

inline constexpr EnumClass rounding_mode_class{{"java.math.RoundingMode", "Enum Comparable"},
                                               "UP DOWN CEILING FLOOR HALF_UP HALF_DOWN HALF_EVEN UNNECESSARY"};

inline Rounding as_rounding(Value value) { return static_cast<Rounding>(enum_ordinal(value, rounding_mode_class)); }
inline Value rounding_value(Rounding mode) { return enum_value<rounding_mode_class>(static_cast<std::size_t>(mode)); }

/// Whether a number that loses some digits other than zeros grows in size. `against_half` is the sign of those digits
/// less a half, and `odd` is about the last digit that stays.
inline bool rounds_away(Rounding mode, bool negative, int against_half, bool odd) {
  switch (mode) {  // clang-format off
    case Rounding::up: return true;
    case Rounding::down: return false;
    case Rounding::ceiling: return !negative;
    case Rounding::floor: return negative;
    case Rounding::half_up: return against_half >= 0;
    case Rounding::half_down: return against_half > 0;
    case Rounding::half_even: return against_half > 0 || (against_half == 0 && odd);
    default: fail(arithmetic_exception, "Rounding necessary");
  }  // clang-format on
}

}  // namespace troupe::painless
