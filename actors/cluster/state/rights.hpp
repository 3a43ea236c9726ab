#pragma once

// Rights are checked where names become indices, so that no way of naming an index can get around them.

#include <string_view>

#include "actors/runtime/caller.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

// These ask about the calling job's caller. Without one, all is allowed.

Right right_for(Access access);
bool has_right(Right right, std::string_view index);
/// Throws a 403. It names the index as the request did, `as`, and so gives away nothing about an alias.
void require_right(Right right, std::string_view index, std::string_view as = {});
void require_right_everywhere(Right right);

}  // namespace troupe
