#pragma once

#include <optional>
#include <string_view>

#include "base/json.hpp"

namespace troupe {

/// What `Json::parse` gives, several times as fast. Nothing for a text that is malformed, large or unusual, such as one
/// with comments or huge numbers: ask `Json::parse` then. It reaches no checkpoint.
std::optional<Json> parse_plain_json(std::string_view text);

}  // namespace troupe
