#include "search/script/library/tools/tools.hpp"

namespace troupe::painless {

Package tool_package() {
  Package package;
  for (const auto add : {add_arrays, add_bit_sets, add_random_numbers, add_string_joiners}) add(package);
  return package;
}

}  // namespace troupe::painless
