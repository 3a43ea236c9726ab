#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "base/file_lock.hpp"
#include "index/backup/repository.hpp"

namespace troupe {

class Peers;

/// The kind under which `ClusterState::custom` keeps the definitions of repositories.
inline constexpr const char* repositories_kind = "repositories";

Error repository_missing(std::string_view name);
/// Why a name cannot be that of a repository or a backup; empty if it can.
std::string_view backup_name_problem(std::string_view name);

/// A repository of the cluster, as this node reaches it. For jobs.
class NamedRepository {
 public:
  /// Throws a 404 if there is none of that name.
  NamedRepository(const ClusterView& cluster, FileSystem& files, const std::string& name);
  /// `definition` is what `PUT /_snapshot/name` takes. Throws a 400 if its location is outside this node's `path.repo`.
  NamedRepository(const ClusterView& cluster, FileSystem& files, std::string name, const Json& definition);

  const std::string& name() const { return name_; }
  const BackupRepository& folder() const { return folder_; }
  bool read_only() const { return read_only_; }

  /// Throws unless every node can write there and sees the others' locks; or for a read-only repository, can read.
  /// Returns the names of the nodes, by id.
  std::map<std::string, std::string> verify(const Peers& peers) const;
  /// This node's part of that. `probe` is a file that the verifying node has locked; empty for a read-only repository.
  void verify_here(const std::string& probe) const;
  /// Throws unless this node finds `path`, and finds it locked. Locks are all that keeps a delete on one node from
  /// removing what a backup on another relies on.
  void require_shared(const std::string& path) const;
  /// Keeps deletes away while the result lives. Throws a 503 if one is running.
  std::shared_ptr<FileLock> lock_for_reading() const;
  /// The same for a writer; a delete is `exclusive`. Throws a 400 if the repository is read-only.
  std::shared_ptr<FileLock> lock_for_writing(FileLock::Mode mode) const;

  /// The backups that fit a list of names and patterns, oldest first. One whose node died is shown as failed.
  std::vector<BackupRecord> find(std::string_view expression, bool ignore_unavailable) const;
  /// Deletes those backups, and then the files that no other needs.
  BackupRepository::Freed remove(std::string_view expression) const;

 private:
  std::vector<std::string> resolve(std::string_view expression, bool ignore_unavailable) const;
  std::shared_ptr<FileLock> lock(FileLock::Mode mode) const;

  const ClusterView& cluster_;
  FileSystem& files_;
  std::string name_;
  Json definition_;
  BackupRepository folder_;
  bool read_only_;
};

}  // namespace troupe
