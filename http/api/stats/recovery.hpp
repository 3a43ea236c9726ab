#pragma once

#include <vector>

#include "actors/services/allocation/allocation_service.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// Those that the request's `index` and `active_only` ask for.
std::vector<CopyRecovery> requested_recoveries(const Request& request);
/// As `_recovery` lists it. The columns of `_cat/recovery` show the same.
Json recovery_json(const ClusterView& cluster, const CopyRecovery& recovery);

}  // namespace troupe
