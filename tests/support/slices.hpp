#pragma once

#include <cstddef>
#include <functional>
#include <utility>

#include "base/fiber.hpp"

namespace troupe::test {

/// How often `work` offers to end its slice.
inline std::size_t count_pauses(std::function<void()> work) {
  Fiber fiber(std::move(work));
  std::size_t pauses = 0;
  while (fiber.resume({}) != Fiber::State::finished) ++pauses;
  return pauses;
}

}  // namespace troupe::test
