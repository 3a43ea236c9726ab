#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "index/backup/repository.hpp"

namespace troupe {

class Cluster;
class DataFolder;
class NamedRepository;
class Peers;
class ShardHost;
class ShardOrders;

struct BackupRequest {
  std::string repository;
  /// It may hold date math.
  std::string name;
  /// Names and wildcards; empty for all.
  std::string indices;
  bool ignore_unavailable = false;
  bool with_global_state = true;
  /// Null for none.
  Json notes;
};

/// Repositories, and the snapshots in them. For jobs.
class SnapshotService {
 public:
  /// Clears away what an interrupted restore has left.
  SnapshotService(const DataFolder& data, Cluster& cluster, Peers& peers, const ShardHost& host,
                  const ShardOrders& shards);

  /// Definitions by name. Throws a 404 for a name without `*` that no repository has.
  ClusterState::Definitions repositories(std::string_view expression) const;
  /// `definition` is what `PUT /_snapshot/name` takes.
  void put_repository(const std::string& name, Json definition, bool verify);
  /// Their files stay.
  void remove_repositories(std::string_view expression);
  /// Throws unless every node can use it. Returns their names, by id.
  std::map<std::string, std::string> verify(const std::string& repository) const;

  /// Those that fit a list of names and patterns, oldest first.
  std::vector<BackupRecord> find(const std::string& repository, std::string_view expression,
                                 bool ignore_unavailable) const;
  /// Deletes those, which may be none, and then the files that no other needs.
  BackupRepository::Freed remove(const std::string& repository, std::string_view expression) const;

  // These throw what can be told before any file is copied. The result does the rest, in any job, and can be cancelled
  // between shards.

  std::function<BackupRecord()> begin_backup(const BackupRequest& request);
  /// `options` is the body of a `_restore`. The result returns the new indices.
  std::function<std::vector<IndexMetadataPtr>()> begin_restore(const std::string& repository, const std::string& backup,
                                                               const Json& options);

 private:
  NamedRepository named(const std::string& repository) const;

  const DataFolder& data_;
  Cluster& cluster_;
  const Peers& peers_;
  const ShardOrders& shards_;
};

}  // namespace troupe
