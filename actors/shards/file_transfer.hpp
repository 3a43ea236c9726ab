#pragma once

// How the files of a commit get from one node to another. For jobs.

#include <string>

#include "actors/shards/procedures.hpp"
#include "actors/shards/shard_status.hpp"
#include "base/disk_space.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

class Peers;

/// Gathers the files in the incoming folder of `folder`, syncs them and verifies them; or leaves none there.
void fetch_offered_files(const Peers& peers, const ShardAddress& shard, const FileOffer& offer,
                         const ShardFolder& folder, DiskSpace& space, ShardStatus& status);
/// The other end, on the primary's node.
std::string read_offered_file(ShardStatus& status, const FileCall& call);

}  // namespace troupe
