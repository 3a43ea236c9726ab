#pragma once

// What a node and its jobs do with shards. Nothing here includes CAF.

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/runtime.hpp"
#include "actors/shards/readers/search_counters.hpp"
#include "base/error.hpp"
#include "base/file_system.hpp"
#include "base/memory_budget.hpp"
#include "index/shard/merge_goal.hpp"
#include "index/shard/shard_stats.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {

class BufferPool;
class DataFolder;
class Node;
class Replication;
struct UseRole;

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

/// Starts the shard actors of one node, and holds what they share. Thread-safe.
class ShardHost {
 public:
  /// The references must outlive every shard.
  ShardHost(Runtime& runtime, FileSystem& files, MemoryBudget& request_memory, const DataFolder& data);

  /// From any thread; does not wait. Shard n lives in `folder`/n, and starts empty if it is new. Requests to a
  /// shard wait until it has recovered, and get its error if it could not. Every call needs a `stop_shards`.
  std::shared_ptr<const IndexShards> start(const IndexMetadataPtr& index, const std::string& folder) const;

  // In a cluster, these take the place of `start` and `update_shards`.

  /// Serves the calls of other nodes. Once, before any state.
  void join(Node& node);
  /// From a job, within a change of the state: starts, stops and gives new roles to this node's copies of an index.
  /// `before` is null if none ran.
  std::shared_ptr<const IndexShards> place(const IndexEntry* before, const IndexEntry& next, const std::string& folder);
  /// Ends recoveries and retries. Blocks.
  void leave();

 private:
  /// Fills the shard's places in `shards`.
  void start_copy(const IndexMetadataPtr& index, std::uint32_t shard, const std::string& folder, const UseRole* role,
                  IndexShards& shards) const;

  Runtime& runtime_;
  FileSystem& files_;
  MemoryBudget& request_memory_;
  const DataFolder& data_;
  std::string node_id_;
  std::shared_ptr<BufferPool> buffers_;
  std::shared_ptr<Replication> replication_;
};

/// From any thread; does not wait. A shard that is neither still recovers.
bool shard_is_open(const IndexShards& shards, std::uint32_t shard);
bool shard_has_failed(const IndexShards& shards, std::uint32_t shard);
/// Whether the index is open, and this node has a copy of the shard with every acknowledged write.
bool has_in_sync_copy(const Node& node, const IndexEntry& index, std::uint32_t shard);

// The rest is called from a job. The shards of all the indices, which must be open, work at once. Results are by
// index, then by shard, in one list. In a cluster, waiting, refreshing, flushing and merging reach the copies on every
// node; the rest only this node's, with a 503 where it has none.

/// Whether shards commit before they stop. Those of an index that is deleted need not.
enum class StopMode { commit, discard };

/// Returns once the actors have let go of their files; the caller may then remove the folder. Later requests get a 503.
/// Never throws: what cannot be committed stays in the log.
void stop_shards(std::span<const IndexEntry> indices, StopMode mode);
/// Gives the shards new settings or a new mapping, even while they recover.
void update_shards(const IndexShards& shards, const IndexMetadataPtr& index);

/// Waits until each shard has recovered or failed.
std::vector<Result<Done>> await_shards(std::span<const IndexEntry> indices);
std::vector<Result<Done>> refresh_shards(std::span<const IndexEntry> indices);
/// With `force`, a shard commits even if nothing has changed.
std::vector<Result<Done>> flush_shards(std::span<const IndexEntry> indices, bool force);
std::vector<Result<Done>> force_merge_shards(std::span<const IndexEntry> indices, const MergeGoal& goal,
                                             bool primary_only);
std::vector<Result<ShardStats>> shard_stats(std::span<const IndexEntry> indices);

/// What a search of this node's copy would see now. Throws a 503 unless it has one that is in sync.
ShardReader in_sync_reader(const Node& node, const IndexEntry& index, std::uint32_t shard);

}  // namespace troupe
