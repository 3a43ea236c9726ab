#pragma once

// The shard actor, and all that is said to it. Beyond the protocol of a reader, only jobs of its own node talk to it.

#include <caf/typed_actor.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/runtime/message.hpp"
#include "actors/shards/mandate.hpp"
#include "actors/shards/readers/protocols.hpp"
#include "actors/shards/shard_status.hpp"
#include "index/shard/copy_role.hpp"
#include "index/shard/log_record.hpp"
#include "index/shard/merge_goal.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_batch.hpp"
#include "index/shard/write_history.hpp"

namespace troupe {

struct SegmentSet;

struct UseMetadata {
  IndexMetadataPtr index;
};

struct UseRole {
  CopyRole role;
  /// Whether another copy may come to catch up from this one's log.
  bool keep_log;
  /// For a primary: told of each batch that it applies, in order, within the actor.
  std::function<void(const AppliedWrites&)> on_applied;
  /// Called if the copy cannot be opened, or is found damaged, in this role.
  std::function<void()> on_failure;
};

struct ReplicateWrites {
  Mandate mandate;
  std::shared_ptr<const WriteBatch> batch;
  std::vector<Stamp> stamps;
};

struct AskHistory {};

struct FollowPrimary {
  Mandate mandate;
  WriteHistory history;
  /// A folder that takes the place of the copy's own; or empty.
  std::string replacement;
};

/// Whether a shard commits before it stops. One whose index is deleted need not.
enum class StopMode { commit, discard };

struct StopShard {
  StopMode mode;
};

struct AwaitOpen {};
struct Refresh {};
struct AskStats {};
struct AskReader {};

struct Flush {
  bool force;
};

struct ForceMerge {
  MergeGoal goal;
};

struct FindDocument {
  /// Empty to ask only for the segments.
  std::string id;
  bool realtime;
};

/// Either the segments in which to look for a document, or else the answer.
struct Whereabouts {
  std::shared_ptr<const SegmentSet> segments;
  std::optional<StoredDocument> document;
};

struct ApplyWrites {
  /// In which the sender believes this copy to be the primary.
  std::int64_t term;
  std::shared_ptr<const WriteBatch> batch;
};

using WriteOutcomes = std::vector<WriteOutcome>;

struct AwaitWrites {
  std::int64_t seq_no;
  Visibility visibility;
};

/// The part of a background task that runs in the actor.
struct Continuation {
  std::function<void()> run;
};

using ShardActor = ReaderActor::extend<
    // The index has new settings or a new mapping.
    caf::replies_to<UseMetadata>::with<Result<Done>>,
    // The cluster has a new place for you.
    caf::replies_to<UseRole>::with<Result<Done>>,
    // Apply and log these writes of your primary.
    caf::replies_to<ReplicateWrites>::with<Result<WriteOutcomes>>,
    // Which writes do you have?
    caf::replies_to<AskHistory>::with<Result<WriteHistory>>,
    // Drop, as far as you can, the writes that your primary lacks; then say which you have.
    caf::replies_to<FollowPrimary>::with<Result<WriteHistory>>,
    // Let go of your files, and quit.
    caf::replies_to<StopShard>::with<Result<Done>>,
    // Reply once you have recovered.
    caf::replies_to<AwaitOpen>::with<Result<Done>>,
    // Let searches see the writes so far.
    caf::replies_to<Refresh>::with<Result<Done>>,
    // Commit the writes so far, and drop their log.
    caf::replies_to<Flush>::with<Result<Done>>,
    // Merge the segments that you have now.
    caf::replies_to<ForceMerge>::with<Result<Done>>,
    // What do you hold, and what have you done?
    caf::replies_to<AskStats>::with<Result<ShardStats>>,
    // What would a search see?
    caf::replies_to<AskReader>::with<Result<ShardReader>>,
    // Where is this document?
    caf::replies_to<FindDocument>::with<Result<Whereabouts>>,
    // Check these analysed writes against their conditions, number them and start to log them.
    caf::replies_to<ApplyWrites>::with<Result<WriteOutcomes>>,
    // Reply once these writes are durable, and as visible as I say.
    caf::replies_to<AwaitWrites>::with<Result<Acknowledged>>,
    // From a pool: a sync, a build, a commit or a merge has ended.
    caf::reacts_to<Continuation>,
    // From yourself: something may be due.
    caf::reacts_to<WakeAtom>>;

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::UseMetadata)
TROUPE_LOCAL_MESSAGE(troupe::UseRole)
TROUPE_LOCAL_MESSAGE(troupe::ReplicateWrites)
TROUPE_LOCAL_MESSAGE(troupe::AskHistory)
TROUPE_LOCAL_MESSAGE(troupe::FollowPrimary)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::WriteHistory>)
TROUPE_LOCAL_MESSAGE(troupe::StopShard)
TROUPE_LOCAL_MESSAGE(troupe::AwaitOpen)
TROUPE_LOCAL_MESSAGE(troupe::Refresh)
TROUPE_LOCAL_MESSAGE(troupe::Flush)
TROUPE_LOCAL_MESSAGE(troupe::ForceMerge)
TROUPE_LOCAL_MESSAGE(troupe::AskStats)
TROUPE_LOCAL_MESSAGE(troupe::AskReader)
TROUPE_LOCAL_MESSAGE(troupe::FindDocument)
TROUPE_LOCAL_MESSAGE(troupe::ApplyWrites)
TROUPE_LOCAL_MESSAGE(troupe::AwaitWrites)
TROUPE_LOCAL_MESSAGE(troupe::Continuation)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::Done>)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::ShardStats>)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::ShardReader>)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::Whereabouts>)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::WriteOutcomes>)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::Acknowledged>)
