#pragma once

#include <string>
#include <string_view>

namespace troupe {

/// Valid JSON, indented as OpenSearch's `pretty` does it. Values stay as they are written.
std::string pretty_json(std::string_view json);

}  // namespace troupe
