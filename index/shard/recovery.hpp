#pragma once

#include <chrono>
#include <cstdint>
#include <optional>

#include "index/shard/commit.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

struct RecoveredShard {
  /// The disk had no room for `commit`. It keeps the one before, and the log, which takes no more writes.
  struct Unstored {
    Commit on_disk;
    Error why;
  };

  const Commit& on_disk() const { return unstored ? unstored->on_disk : commit; }

  /// It holds every write that the log had.
  Commit commit;
  std::uint64_t replayed_writes = 0;
  /// Whether there was no shard.
  bool created = false;
  std::optional<Unstored> unstored;
};

/// Brings a shard's folder to a commit, whatever moment a crash left it at; creates it if it is missing. It is work for
/// a background thread. Throws `corrupt_index_exception`, having removed no write, if a file is damaged or missing.
/// With `primary`, it rolls back the writes of the log that the primary does not have.
RecoveredShard recover_shard(const ShardFolder& folder, std::chrono::steady_clock::time_point now,
                             const WriteHistory* primary = nullptr);

}  // namespace troupe
