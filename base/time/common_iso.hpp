#pragma once

// Dates as most programs write them, read and printed without the engine of patterns.

#include <optional>
#include <string>
#include <string_view>

#include "base/time/time_zone.hpp"

namespace troupe {

/// Reads "2024-03-05T14:00:00.123+09:00", with or without the fraction, the offset, or the whole time. `separator`
/// stands before the time. Nothing for any other text, for the year 0, and for a date that does not exist.
std::optional<Instant> parse_common_iso(std::string_view text, const TimeZone& zone, char separator = 'T');

/// With milliseconds and the offset. Nothing for a year that has not four digits.
std::optional<std::string> print_common_iso(Instant instant, const TimeZone& zone);

}  // namespace troupe
