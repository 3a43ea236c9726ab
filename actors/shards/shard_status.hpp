#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "actors/shards/readers/search_counters.hpp"
#include "base/mutex.hpp"
#include "index/shard/shard_stats.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {

/// One shard's figures for `_stats`. The jobs that read and write its documents update them.
struct DocumentCounters {
  /// Time spent analysing and applying writes; `StorageStats` counts those that succeeded.
  std::atomic<std::int64_t> write_nanos = 0;
  std::atomic<std::int64_t> writes_failed = 0;
  std::atomic<std::int64_t> noop_updates = 0;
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

  std::atomic<State> state = State::recovering;
  DocumentCounters documents;

  /// On a replica: the schema that its primary has last sent, and for which allocation.
  Mutex schema_mutex;
  IndexMetadataPtr schema ABSL_GUARDED_BY(schema_mutex);
  std::string schema_allocation ABSL_GUARDED_BY(schema_mutex);
};

}  // namespace troupe
