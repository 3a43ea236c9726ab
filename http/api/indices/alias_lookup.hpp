#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// Whether a list of names, wildcards and exclusions selects an alias. An empty list selects all.
bool alias_is_selected(const std::vector<std::string>& patterns, std::string_view alias);

}  // namespace troupe
