#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/fields.hpp"

namespace troupe {

/// Each includes those before it.
enum class Right { read, write, admin };
inline constexpr std::string_view right_names[] = {"read", "write", "admin"};

/// A right on the indices whose names fit a pattern.
struct Grant {
  Right right;
  std::string pattern;
  TROUPE_FIELDS(right, pattern)
};

/// The user whom a request runs for.
struct Caller {
  bool may(Right right, std::string_view index) const;
  /// Whether the right is granted on `*`.
  bool may_everywhere(Right right) const;

  std::string user;
  std::vector<Grant> grants;
  /// What the endpoint asks for on any index that it is given, whatever it then does with it.
  Right least = Right::read;
  TROUPE_FIELDS(user, grants, least)
};

using CallerPtr = std::shared_ptr<const Caller>;

namespace this_job {

/// Whose rights bound the job; null if none do, and off a job. The jobs of `in_parallel` inherit it.
const CallerPtr& caller();
void act_for(CallerPtr caller);

}  // namespace this_job

}  // namespace troupe
