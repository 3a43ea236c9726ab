#pragma once

// Rights are checked where names become indices, so that no way of naming an index can get around them.

#include <string>
#include <string_view>
#include <vector>

#include "actors/runtime/job_caller.hpp"
#include "base/fields.hpp"
#include "index/metadata/index_metadata.hpp"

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

// These ask about the calling job's caller. Without one, all is allowed.

Right right_for(Access access);
bool has_right(Right right, std::string_view index);
/// Throws a 403. It names the index as the request did, `as`, and so gives away nothing about an alias.
void require_right(Right right, std::string_view index, std::string_view as = {});
void require_right_everywhere(Right right);

}  // namespace troupe
