#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/cluster.hpp"
#include "actors/services/snapshots/repositories.hpp"

namespace troupe {

/// Takes one backup. For jobs.
class Backup {
 public:
  /// Claims the name, and records that the backup is in progress. `indices` are of `state`; `notes` may be null.
  Backup(Cluster& cluster, const Peers& peers, NamedRepository repository, const std::string& name,
         const ClusterStatePtr& state, std::vector<IndexEntry> indices, bool with_global_state, Json notes);

  /// Stores each shard as it is when its turn comes. If one fails, so does the backup: it is recorded as failed, and
  /// this throws. It can be cancelled between shards.
  const BackupRecord& run();

 private:
  BackupShard store(const IndexEntry& index, std::uint32_t shard) const;
  void record();

  Cluster& cluster_;
  const Peers& peers_;
  NamedRepository repository_;
  std::vector<IndexEntry> indices_;
  /// Those whose write index is among them. The indices of other streams are stored as plain ones.
  std::set<std::string> streams_;
  BackupRecord record_;
  std::shared_ptr<FileLock> repository_lock_;
  std::shared_ptr<FileLock> name_lock_;
};

}  // namespace troupe
