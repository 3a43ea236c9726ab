#pragma once

#include <vector>

#include "actors/cluster/state/disk_usage.hpp"
#include "actors/net/procedure.hpp"
#include "actors/services/allocation/shard_store.hpp"
#include "actors/shards/recovery_progress.hpp"

namespace troupe::procedures {

inline constexpr Procedure<Done, DiskReport> measure_disk{"allocation/disk", deadlines::prompt};
/// Only the shards of which the node has, or should have, files.
inline constexpr Procedure<std::vector<ShardAddress>, std::vector<ShardStore>> list_stores{"allocation/stores",
                                                                                           deadlines::patient};
inline constexpr Procedure<Done, std::vector<RecoveryProgress>> list_recoveries{"allocation/recoveries",
                                                                                deadlines::prompt};

}  // namespace troupe::procedures
