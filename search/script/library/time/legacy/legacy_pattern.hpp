#pragma once

// The patterns of `SimpleDateFormat`, whose letters are translated for the engine of `DateTimeFormatter`'s.

#include "search/script/library/time/legacy/calendar.hpp"

namespace troupe::painless {

/// Throws Java's error for a pattern that is none.
void check_legacy_pattern(std::string_view letters);

/// Reads the start of `text` into `calendar`, whose zone changes if the text names one, and returns the milliseconds.
/// Nothing if it is no date. A year of two digits is within the century from `century_start`.
std::optional<std::int64_t> parse_legacy_date(std::string_view letters, std::string_view text, const DateLocale& locale,
                                              std::int64_t century_start, Calendar& calendar, Meter& meter);

}  // namespace troupe::painless
