#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/cluster/cluster.hpp"
#include "actors/services/snapshots/repositories.hpp"
#include "actors/shards/shard_orders.hpp"
#include "base/json_fields.hpp"

namespace troupe {

/// Where a node gathers the files of the indices that it restores.
std::string restore_staging_folder(const LocalNode& node);

/// Restores indices of one backup. They appear together, once all their files are copied and checked; until then, and
/// after any failure, the cluster is as it was. For jobs.
class Restore {
 public:
  /// `body` is that of a `_restore` request. Throws what can be told before any file is copied.
  Restore(Cluster& cluster, const Member& self, const DataFolder& data, const ShardOrders& shards,
          NamedRepository repository, const std::string& backup, const Json& body);

  /// Returns the new indices. It can be cancelled between shards.
  std::vector<IndexMetadataPtr> run();

 private:
  struct Planned {
    const BackupIndex* source;
    IndexMetadataPtr index;
  };

  void plan(JsonFields& options);
  void apply(ClusterState& state) const;
  Error refusal(std::string_view problem) const;

  Cluster& cluster_;
  const Member& self_;
  const DataFolder& data_;
  const ShardOrders& shards_;
  NamedRepository repository_;
  std::shared_ptr<FileLock> lock_;
  BackupRecord record_;
  std::vector<Planned> planned_;
  bool with_global_state_ = false;
};

}  // namespace troupe
