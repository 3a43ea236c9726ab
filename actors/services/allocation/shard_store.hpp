#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/state/placement.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "base/error.hpp"

namespace troupe {

class DataFolder;

/// What a node has of a shard on its disk, whether or not the placement lists a copy there.
struct ShardStore {
  ShardAddress shard;
  std::string node;
  /// Why the files are of no use.
  std::optional<Error> damage;
  /// The last write in its commit, if the files were read. Its log may hold later ones.
  std::optional<std::int64_t> committed_seq_no;
  TROUPE_FIELDS(shard, node, damage, committed_seq_no)
};

/// None if the node neither has files nor has lost any. Those that no primary looks after are verified, which blocks
/// for as long as it takes to read them.
std::optional<ShardStore> inspect_store(const DataFolder& data, const ShardAddress& shard,
                                        const ShardPlacement& placement);

}  // namespace troupe
