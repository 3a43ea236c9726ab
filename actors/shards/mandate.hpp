#pragma once

#include <cstdint>
#include <string>

#include "base/fields.hpp"

namespace troupe {

/// Under which a primary gives a replica orders. Only the copy's present term and allocation count.
struct Mandate {
  std::int64_t term = 0;
  std::string allocation;
  TROUPE_FIELDS(term, allocation)
};

}  // namespace troupe
