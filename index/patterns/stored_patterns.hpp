#pragma once

#include <string_view>

#include "index/patterns/java_regex.hpp"

namespace troupe {

/// For a pattern in an index's definition, which may have been stored by a release that ran patterns with ICU. If Java
/// refuses it, what only ICU's syntax has is read as ICU does, so that the index still opens.
JavaRegex stored_regex(std::string_view pattern, int flags = 0);

}  // namespace troupe
