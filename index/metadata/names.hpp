#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace troupe {

inline constexpr ErrorKind index_exists{400, "resource_already_exists_exception"};

Error invalid_index_name(std::string_view name, std::string_view problem);
Error invalid_alias_name(std::string_view name, std::string_view problem);

/// These throw a 400 for a name that OpenSearch refuses. No name is ever part of a path: folders are named by UUID.
void check_index_name(std::string_view name);
void check_alias_name(std::string_view name);

/// Evaluates a name such as `<logs-{now/d}>` or `<logs-{now/M{yyyy.MM|+09:00}}>`; any other is returned as it is.
std::string resolve_date_math_name(std::string_view name, std::int64_t now_millis);

/// 128 random bits, as 22 characters that are safe in a URL and a path.
std::string random_uuid();

}  // namespace troupe
