#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// What `filter_path` leaves of a response, which is valid JSON. A filter is a dotted path in which `*` stands for any
/// part of a name and `**` for any number of names; one that starts with `-` excludes. Values stay as they are written.
std::string filter_paths(std::string_view json, const std::vector<std::string>& filters);

}  // namespace troupe
