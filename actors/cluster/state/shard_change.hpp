#pragma once

// All edits of a shard's placement but the planner's. Each is pure, and is followed by a plan in the same commit.

#include <cstdint>
#include <span>
#include <string>

#include "actors/cluster/state/placement.hpp"

namespace troupe {

/// Replaces `held` only if it differs, since a placement's address tells whether it has changed. Returns whether it
/// did.
bool keep_placement(IndexPlacementPtr& held, IndexPlacement edited);

/// What a running copy asks of the store.
struct ShardChange {
  enum class Kind {
    // From the primary, which is refused unless its term is still the shard's.

    /// Changes nothing, but that the shard is no longer `blank`, as each of these does.
    confirm,
    /// The copy has every acknowledged write, and from now on no write is acknowledged without it.
    admit,
    /// A write that the copy may lack is about to be acknowledged.
    demote,
    /// Others have taken the copy's place.
    release,
    /// No write is under way, and this copy is to lead.
    hand_over,
    /// This copy has writes that the primary lacks, and is to lead.
    give_way,
    report_trouble,

    // From the copy itself.

    fail,
    /// Its files have been verified, or replaced.
    mend,
    emptied,
  };

  Kind kind = Kind::confirm;
  std::int64_t term = 0;
  /// The copy that it concerns. Unless it is a demotion, it does nothing once the allocation is another.
  std::string node;
  std::string allocation;
  std::string reason;
};

/// Throws a `stale_primary`, having changed nothing, if the changes come from a primary that has been deposed.
void apply_changes(ShardPlacement& shard, std::span<const ShardChange> changes, std::int64_t now_millis);

// An operator's commands. Their callers check that they make sense.

/// Adds a copy that recovers on `target`, which has none. If it `replaces` another, that leaves once this has started.
void add_copy(ShardPlacement& shard, const Member& target, const std::string& replaces = {});
/// Drops the copy on `node`; or, if it is in sync, has it recover again where it is.
void cancel_copy(ShardPlacement& shard, const std::string& node, std::int64_t now_millis);
/// Has the copies that have failed, or failed to recover, try again now.
void retry_failed_copies(ShardPlacement& shard);
/// Unless the shard `is_led`: whatever files `target` has, if they open, are now the shard. Acknowledged writes may be
/// lost.
void force_stale_primary(ShardPlacement& shard, const Member& target);
/// The same, and `target` drops what files it has.
void force_empty_primary(ShardPlacement& shard, const Member& target, std::int64_t now_millis);

}  // namespace troupe
