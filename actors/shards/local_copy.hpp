#pragma once

#include <caf/send.hpp>
#include <memory>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/shards/messages.hpp"

namespace troupe {

/// This node's copy of a shard. All is null unless it runs one.
struct LocalCopy {
  /// Runs `read`, which reads the copy's segments, and tells the copy if that finds damage.
  template <class Read>
  auto minding_damage(const Read& read) const {
    const std::uint64_t opening = status->openings;
    try {
      return read();
    } catch (const Error& error) {
      if (error.is(corrupt_index)) caf::anon_send(actor, FoundDamage{opening, error});
      throw;
    }
  }

  ShardActor actor;
  std::shared_ptr<ShardStatus> status;
  /// The term in which it is to be the primary; 0 if it is not.
  std::int64_t leading_term = 0;
};

/// This node's copies of an index. Immutable.
struct LocalIndex {
  /// What the copies have last been told.
  IndexEntry entry;
  /// By shard number.
  std::vector<LocalCopy> copies;
};

}  // namespace troupe
