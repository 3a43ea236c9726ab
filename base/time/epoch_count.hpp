#pragma once

// A date as a count of units since 1970, perhaps with a fraction.

#include <optional>
#include <string>
#include <string_view>

#include "base/time/civil_time.hpp"

namespace troupe {

/// With `round_up`, a count without a fraction stands for the last nanosecond of its unit.
std::optional<Instant> parse_epoch(std::string_view text, std::int64_t unit_nanos, bool round_up);
std::string print_epoch(Instant instant, std::int64_t unit_nanos);

}  // namespace troupe
