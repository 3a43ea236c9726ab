#pragma once

#include <string_view>

#include "actors/cluster/state/rights.hpp"

namespace troupe {

/// What an endpoint asks of its caller.
struct RouteRight {
  Right right = Right::admin;
  /// Whether the right is needed on `*`. If not, it is needed on each index that the request turns out to name.
  bool everywhere = true;
};

/// `path` is as its route spells it. An endpoint that is not listed needs `admin` on `*`.
RouteRight route_right(std::string_view method, std::string_view path);

/// Throws a 403 unless the caller may use the endpoint, and bounds the calling job by the caller's rights.
void admit_caller(Caller caller, RouteRight needed);

}  // namespace troupe
