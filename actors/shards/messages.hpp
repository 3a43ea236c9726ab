#pragma once

// The shard actor, and all that is said to it. Beyond the protocol of a reader, only jobs of its own node talk to it.

#include <caf/typed_actor.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/message.hpp"
#include "actors/shards/copy/primary.hpp"
#include "actors/shards/readers/protocols.hpp"
#include "actors/shards/shard_status.hpp"
#include "index/shard/copy_role.hpp"
#include "index/shard/merge_goal.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

struct SegmentSet;

struct UsePlace {
  IndexEntry index;
  /// Of the state that holds it, which may not be published yet.
  std::uint64_t version;
};

struct ReplicateWrites {
  struct Batch {
    std::shared_ptr<const WriteBatch> writes;
    std::vector<Stamp> stamps;
  };

  AppendOrder order;
  /// In which the batches were located.
  std::uint64_t opening;
  std::vector<Batch> batches;
};

struct FoundDamage {
  std::uint64_t opening;
  Error error;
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
  std::uint64_t bulk;
  std::shared_ptr<const WriteBatch> batch;
};

using WriteOutcomes = std::vector<WriteOutcome>;

struct AwaitWrites {
  std::int64_t term;
  AckRequest request;
};

struct AwaitBulks {};

/// The part of a background task that runs in the actor.
struct Continuation {
  std::function<void()> run;
};

using ShardActor = ReaderActor::extend<
    // The index has new settings or a new mapping, or your shard a new placement.
    caf::reacts_to<UsePlace>,
    // From your primary.
    caf::replies_to<ReplicateWrites>::with<Result<Done>>, caf::replies_to<FollowOrder>::with<Result<FollowAnswer>>,
    // A read has met a wrong checksum.
    caf::reacts_to<FoundDamage>,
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
    // Reply once my bulk may be acknowledged.
    caf::replies_to<AwaitWrites>::with<Result<Acknowledged>>,
    // If you are the primary, reply once the bulks that are under way have ended their writes.
    caf::replies_to<AwaitBulks>::with<Result<Done>>,
    // From a pool or a job: a sync, a merge, a call to another node or the like has ended.
    caf::reacts_to<Continuation>,
    // From yourself: something may be due.
    caf::reacts_to<WakeAtom>>;

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::UsePlace)
TROUPE_LOCAL_MESSAGE(troupe::ReplicateWrites)
TROUPE_LOCAL_MESSAGE(troupe::FollowOrder)
TROUPE_LOCAL_MESSAGE(troupe::FoundDamage)
TROUPE_LOCAL_MESSAGE(troupe::AwaitBulks)
TROUPE_LOCAL_MESSAGE(troupe::Result<troupe::FollowAnswer>)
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
