#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>

#include "actors/shards/readers/search_counters.hpp"
#include "actors/shards/recovery_progress.hpp"
#include "base/mutex.hpp"
#include "index/shard/shard_stats.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {

struct PinnedCommit;
struct PublishedCopy;

/// One shard's figures for `_stats`. The jobs that read and write its documents update them.
struct DocumentCounters {
  /// Time spent analysing and applying writes; `StorageStats` counts those that succeeded.
  std::atomic<std::int64_t> write_nanos = 0;
  std::atomic<std::int64_t> writes_failed = 0;
  std::atomic<std::int64_t> noop_updates = 0;
  /// The batches that have been handed to the shard and wait to be applied, and what they hold.
  std::atomic<std::int64_t> waiting_batches = 0;
  std::atomic<std::int64_t> waiting_documents = 0;
  std::atomic<std::int64_t> waiting_deletes = 0;
  /// The share of deletes in the time for which their batches waited.
  std::atomic<std::int64_t> delete_nanos = 0;
  /// A get that runs counts among those found.
  ActivityCounter gets_found;
  ActivityCounter gets_missing;
};

struct ShardStats {
  StorageStats storage;
  /// What searches see.
  ShardReader reader;
  std::shared_ptr<SearchCounters> searches;
  std::shared_ptr<const DocumentCounters> documents;
};

/// What a shard actor shows without being asked.
struct ShardStatus {
  enum class State { recovering, open, failed };

  /// Null while the actor may be changing the copy, and unless that serves reads.
  std::shared_ptr<const PublishedCopy> shown() {
    const Lock lock(mutex);
    return published_copy;
  }

  std::atomic<State> state = State::recovering;
  /// Grows whenever the copy begins to open. What a job has learnt of its segments holds for one opening.
  std::atomic<std::uint64_t> openings = 0;
  DocumentCounters documents;

  Mutex mutex;
  std::shared_ptr<const PublishedCopy> published_copy ABSL_GUARDED_BY(mutex);
  RecoveryProgress recovery ABSL_GUARDED_BY(mutex);
  /// On a replica: the schema that its primary has last sent, and the hash of its record.
  IndexMetadataPtr schema ABSL_GUARDED_BY(mutex);
  std::uint64_t schema_hash ABSL_GUARDED_BY(mutex) = 0;
  /// On a primary: the files that recovering copies may fetch, by the number of their offer.
  std::map<std::uint64_t, std::weak_ptr<const PinnedCommit>> offers ABSL_GUARDED_BY(mutex);
};

}  // namespace troupe
