#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/disk_space.hpp"
#include "base/file_system.hpp"
#include "index/backup/backup_record.hpp"
#include "index/shard/segment_set.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

/// A shard's segments with their files mapped, so that a merge may remove the files meanwhile.
struct MappedSegments {
  /// None if a merge has removed a file already.
  static std::optional<MappedSegments> map(const ShardFolder& folder, SegmentSetPtr set);

  SegmentSetPtr set;
  /// One for each segment.
  std::vector<std::shared_ptr<const MappedFile>> files;
};

/// A folder of backups; docs/backups.md describes its files. Segments are kept by content, so backups share them, and
/// a backup's record is written after all that it names. No name that a user chose is part of a path.
///
/// Its calls block. Any may run at once, in any processes, except `remove_unused`, which must run alone.
class BackupRepository {
 public:
  struct Freed {
    std::uint64_t files = 0;
    std::uint64_t bytes = 0;
  };

  BackupRepository(FileSystem& files, std::string path) : files_(&files), path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  std::string lock_path() const { return path_ + "/troupe.lock"; }
  /// The file that whoever takes this backup holds a lock on.
  std::string lock_path(std::string_view backup) const { return record_path(backup) + ".lock"; }
  void create_folders() const;

  bool contains(std::string_view backup) const { return files_->exists(record_path(backup)); }
  /// None if there is no such backup, or a delete takes it away meanwhile. This and `list` throw
  /// `corrupt_index_exception`, naming the file, if a record is damaged or of a newer format.
  std::optional<BackupRecord> find(std::string_view backup) const { return find_record(record_path(backup)); }
  /// Oldest first.
  std::vector<BackupRecord> list() const;
  void write(const BackupRecord& record) const;
  /// Leaves the backup's segments to `remove_unused`.
  void remove(std::string_view backup) const;
  /// Removes the segments that no record names, and what interrupted backups left.
  Freed remove_unused() const;

  /// Adds the segments that the repository lacks, durably. Throws if one of them is damaged.
  BackupShard store(const MappedSegments& segments) const;
  /// Makes `target`, which does not exist yet, a shard that opens. Throws if a file is damaged or missing, or would
  /// take the target's disk past its flood stage.
  void restore(const BackupShard& shard, const ShardFolder& target, DiskSpace& space) const;

 private:
  std::string records_folder() const { return path_ + "/troupe-snapshots"; }
  std::string segments_folder() const { return path_ + "/troupe-segments"; }
  std::string record_path(std::string_view backup) const;
  std::string file_path(const BackupFile& file) const;
  BackupRecord read_record(const std::string& path) const;
  std::optional<BackupRecord> find_record(const std::string& path) const;

  FileSystem* files_;
  std::string path_;
};

}  // namespace troupe
