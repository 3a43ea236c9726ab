#pragma once

#include <memory>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/shards/messages.hpp"

namespace troupe {

class Primary;

/// This node's copy of a shard. All is null if it has none.
struct LocalCopy {
  ShardActor actor;
  std::shared_ptr<ShardStatus> status;
  /// Null unless it is the primary.
  std::shared_ptr<Primary> primary;
};

/// This node's copies of an open index. Immutable.
struct LocalIndex {
  /// What the copies have last been told.
  IndexEntry entry;
  /// By shard number.
  std::vector<LocalCopy> copies;
};

}  // namespace troupe
