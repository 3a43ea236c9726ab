#include "actors/cluster/state/rights.hpp"

#include <algorithm>

#include "base/error.hpp"

namespace troupe {
namespace {

Error lacking_right(const Caller& caller, Right right, std::string_view on) {
  return {403, "security_exception",
          fmt::format("user [{}] has no [{}] right on [{}]", caller.user, right_names[static_cast<int>(right)], on)};
}

}  // namespace

Right right_for(Access access) {
  if (access == Access::write_metadata || access == Access::delete_index) return Right::admin;
  return access == Access::write ? Right::write : Right::read;
}

bool has_right(Right right, std::string_view index) {
  const CallerPtr& caller = this_job::caller();
  return !caller || caller->may(std::max(right, caller->least), index);
}

void require_right(Right right, std::string_view index, std::string_view as) {
  if (has_right(right, index)) return;
  const Caller& caller = *this_job::caller();
  throw lacking_right(caller, std::max(right, caller.least), as.empty() ? index : as);
}

void require_right_everywhere(Right right) {
  const CallerPtr& caller = this_job::caller();
  if (caller && !caller->may_everywhere(right)) throw lacking_right(*caller, right, "*");
}

}  // namespace troupe
