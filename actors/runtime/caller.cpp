#include "actors/runtime/caller.hpp"

#include <algorithm>

#include "base/glob.hpp"

namespace troupe {

bool Caller::may(Right right, std::string_view index) const {
  return std::ranges::any_of(
      grants, [&](const Grant& grant) { return grant.right >= right && glob_match(grant.pattern, index); });
}

bool Caller::may_everywhere(Right right) const {
  return std::ranges::any_of(grants, [&](const Grant& grant) { return grant.right >= right && grant.pattern == "*"; });
}

}  // namespace troupe
