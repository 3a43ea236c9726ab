#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Names the files of one shard. Cheap to copy; thread-safe.
class ShardFolder {
 public:
  ShardFolder(FileSystem& files, std::string path) : files_(&files), path_(std::move(path)) {}
  ShardFolder(FileSystem& files, const std::string& index_folder, std::uint32_t shard)
      : ShardFolder(files, index_folder + '/' + std::to_string(shard)) {}

  FileSystem& files() const { return *files_; }
  const std::string& path() const { return path_; }
  std::string manifest_path() const { return path_ + "/manifest"; }
  /// Where the files that will replace the folder gather.
  std::string incoming_path() const { return path_ + ".incoming"; }
  std::string segment_path(std::uint64_t number) const;
  /// The reverse.
  static std::uint64_t segment_number(const std::string& path);
  std::string log_path(std::uint64_t generation) const;

  /// The numbers of the files that are there, ascending.
  std::vector<std::uint64_t> segment_numbers() const;
  std::vector<std::uint64_t> log_generations() const;

  /// Puts the incoming folder, which is synced, in the place of this one. After a crash or a failure,
  /// `finish_replacing` leaves the one or the other, whole.
  void replace_with_incoming() const;
  void finish_replacing() const;
  /// Removes the folder durably, and what has gathered to replace it.
  void remove() const;

  /// The same, if it can.
  void discard() const;
  void remove_logs_before(std::uint64_t generation) const;
  /// Removes a segment's file if it can. What stays goes when the shard next opens.
  void discard_segment(std::uint64_t number) const;
  /// Tells the operator of a failure that no request may see.
  void warn(std::string_view action, const Error& error) const;

 private:
  std::string successor_path() const { return path_ + ".successor"; }
  void sync_parent() const;
  std::vector<std::uint64_t> numbers_before(std::string_view suffix) const;

  FileSystem* files_;
  std::string path_;
};

}  // namespace troupe
