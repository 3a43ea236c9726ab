#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// `pattern` is a name, a wildcard or "_all".
bool alias_pattern_matches(std::string_view pattern, std::string_view alias);

/// Whether a list of names, wildcards and exclusions selects an alias. An empty list selects all.
bool alias_is_selected(const std::vector<std::string>& patterns, std::string_view alias);

}  // namespace troupe
