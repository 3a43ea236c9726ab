#pragma once

// What values point to. All of it lives in a `Heap`.

#include <cstdint>
#include <string_view>

#include "search/script/painless/containers/hash_map.hpp"
#include "search/script/painless/containers/list.hpp"

namespace troupe::painless {

struct Interval {
  std::int32_t start = 0;
  std::int32_t end = 0;
  std::int32_t gaps = 0;
};

}  // namespace troupe::painless
