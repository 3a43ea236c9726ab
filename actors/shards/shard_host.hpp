#pragma once

// Nothing here includes CAF.

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "actors/shards/replication.hpp"
#include "actors/shards/shard_status.hpp"
#include "base/hash_tables.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

class BufferPool;
struct LocalCopy;
struct LocalIndex;

/// The copies of shards on this node. It starts them, gives them their roles and stops them, as the placement says.
/// Requests to a copy wait until it has recovered, and get its error if it could not. Thread-safe.
class ShardHost final : public StateFollower {
 public:
  /// The references must outlive it.
  ShardHost(Runtime& runtime, const DataFolder& data, Cluster& cluster, Peers& peers);

  void prepare(const ClusterState& before, const ClusterState& next) override;
  void conclude(const ClusterState& before, const ClusterState& after) override;

  /// Ends the retries of writes.
  void leave();
  bool leaving() const { return leaving_; }
  /// Once the state no longer changes: commits and stops every copy. Later requests get a 503. Blocks.
  void stop();

  // These do not wait. The copies may be a moment newer than a state that the caller holds.

  /// Null unless the index exists.
  std::shared_ptr<const LocalIndex> find(std::string_view uuid) const;
  /// Throws a 503 unless this node has a copy.
  std::shared_ptr<const LocalCopy> copy_of(const ShardAddress& shard) const;
  /// The same, of a copy that has every acknowledged write.
  std::shared_ptr<const LocalCopy> in_sync_copy_of(const ShardAddress& shard) const;
  /// None unless this node has a copy.
  std::optional<ShardStatus::State> state_of(const IndexMetadata& index, std::uint32_t shard) const;
  ShardFolder folder_of(const ShardAddress& shard) const;
  DiskSpace& disk_space() const { return data_.space(); }
  /// The present or the last recovery of each copy that runs.
  std::vector<RecoveryProgress> recoveries() const;
  /// The batches of writes that wait for their primaries to apply them.
  std::int64_t waiting_batches() const;

  // These are called from a job.

  /// By index, then by shard, in one list; with a 503 where this node has no copy.
  std::vector<Result<ShardStats>> stats(std::span<const IndexEntry> indices) const;
  /// Gives `use` what a search of an in-sync copy would see now. If that finds damage, the copy fails.
  void read(const ShardAddress& shard, const std::function<void(const ShardReader&)>& use) const;

 private:
  using LocalIndexPtr = std::shared_ptr<const LocalIndex>;

  /// What is left to do for an index once requests no longer see its earlier state.
  struct Aftermath {
    LocalIndexPtr index;
    /// The shards whose copies are to stop, and those whose files are to go.
    std::vector<std::uint32_t> ending;
    std::vector<std::uint32_t> spare;
  };

  void place(const LocalIndex* before, const IndexEntry& next, std::uint64_t version);
  void hold(LocalIndexPtr index);
  /// Forgets the indices that `after` lacks, and returns them.
  std::vector<LocalIndexPtr> take_indices_but(const ClusterState& after);
  Error no_copy(std::string_view index, std::uint32_t shard) const;

  Runtime& runtime_;
  const DataFolder& data_;
  const ClusterView& cluster_;
  std::shared_ptr<BufferPool> buffers_;
  Replication replication_;
  std::atomic<bool> leaving_ = false;
  /// From `prepare` to `conclude`.
  std::vector<Aftermath> aftermath_;

  mutable Mutex mutex_;
  /// By UUID.
  HashMap<std::string, LocalIndexPtr> indices_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
