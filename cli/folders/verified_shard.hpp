#pragma once

#include <cstdint>

#include "actors/cluster/state/rebuild.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

struct VerifiedShard {
  /// Of its commit.
  std::uint64_t documents = 0;
  std::size_t segments = 0;
  /// Those that the commit lacks.
  std::int64_t logged_writes = 0;
  CopyPosition last_write;
};

/// Reads every checksum of a shard that is not open, and changes nothing. Throws for damage, or a gap in its log.
VerifiedShard verify_shard(const ShardFolder& folder);

}  // namespace troupe
