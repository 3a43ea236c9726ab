#pragma once

#include <string_view>

#include "base/json.hpp"

namespace troupe::ingest {

// A text as a value of one of Java's types. Each throws a 400 if it spells none.

Json integer_of(std::string_view text);
Json long_of(std::string_view text);
/// The double that prints as the float does.
Json float_of(std::string_view text);
Json double_of(std::string_view text);

}  // namespace troupe::ingest
