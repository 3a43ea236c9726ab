#pragma once

#include <cstdint>

namespace troupe::aggs {

/// Of `count` ascending starts, the last that is not above `number`; 0 if there is none. It has no branch that depends
/// on the number.
template <class StartAt>
std::uint32_t last_start_up_to(std::uint32_t count, double number, StartAt start_at) {
  std::uint32_t at = 0;
  for (; count > 1; count -= count / 2)
    at += (count / 2) & (static_cast<std::uint32_t>(number < start_at(at + count / 2)) - 1);
  return at;
}

}  // namespace troupe::aggs
