#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "actors/cluster/stores/metadata_log.hpp"
#include "base/disk_space.hpp"
#include "base/error.hpp"
#include "base/file_lock.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Keeps other processes from changing a data folder while the result lives; a node's lock is `exclusive`. Throws if
/// one of them has it.
std::unique_ptr<FileLock> lock_data_folder(const std::string& path, FileLock::Mode mode);

/// What a node keeps on its disk: `node_id`; `metadata`, or in a cluster `cluster_uuid`, `cluster_metadata` and
/// `probe`; `indices/UUID/SHARD`; and `opened/UUID.SHARD`. Its calls block.
class DataFolder {
 public:
  enum class Use {
    /// Creates what is missing.
    run,
    /// Changes nothing, and throws unless it is a data folder.
    inspect,
  };

  DataFolder(FileSystem& files, std::string path, Use use = Use::run);

  FileSystem& files() const { return files_; }
  DiskSpace& space() const { return space_; }
  const std::string& path() const { return path_; }
  const std::string& node_id() const { return node_id_; }
  std::string index_path(const std::string& uuid) const { return path_ + "/indices/" + uuid; }
  std::string probe_path() const { return path_ + "/probe"; }
  /// The UUIDs of the indices that have a folder.
  std::vector<std::string> index_uuids() const { return files_.list(path_ + "/indices"); }
  /// Of the cluster that the node has joined; empty for none.
  std::string cluster_uuid() const;
  void enter_cluster(const std::string& uuid) const;
  /// Makes it a single node's folder, with this as its metadata.
  void leave_cluster(std::uint64_t version, const Entries& metadata) const;
  /// A single node's. Throws if there are indices and no metadata for them, or if the node has joined a cluster.
  MetadataLog read_metadata() const;
  /// The newest that a node of a cluster has seen; perhaps none.
  MetadataLog read_seen_metadata() const;
  /// Returns whether the index's files are gone for good; logs why not.
  bool remove_index(const std::string& uuid) const;

  /// Records, outside the index's folder, that a shard has been opened here. That tells a shard whose files are lost
  /// from a new one, so it must precede the shard's first write.
  void note_opened(const std::string& uuid, std::uint32_t shard) const;
  /// The error that names what is missing, if the shard has been opened here and has no manifest now.
  std::optional<Error> loss_of(const std::string& uuid, std::uint32_t shard) const;

 private:
  std::string metadata_path() const { return path_ + "/metadata"; }
  std::string seen_metadata_path() const { return path_ + "/cluster_metadata"; }
  std::string opened_folder() const { return path_ + "/opened"; }
  std::string opened_path(const std::string& uuid, std::uint32_t shard) const;

  FileSystem& files_;
  std::string path_;
  mutable DiskSpace space_{files_, path_};
  std::string node_id_;
};

}  // namespace troupe
