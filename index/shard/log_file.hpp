#pragma once

// One generation of a shard's write-ahead log. docs/storage.md describes the format.

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "index/shard/log_record.hpp"
#include "index/shard/shard_folder.hpp"

namespace troupe {

/// For one thread at a time. After a failure the file may end in a torn frame, so nothing more may be appended.
class LogFileWriter {
 public:
  /// Creates the file; it is durable after the first `sync`.
  LogFileWriter(ShardFolder folder, std::uint64_t generation);

  /// Returns the number of bytes that the file grew by.
  std::uint64_t append(const AppliedWrites& applied);
  void sync();
  std::uint64_t generation() const { return generation_; }

 private:
  void add_frame(std::string& out, const std::function<void()>& add_payload) const;

  ShardFolder folder_;
  std::uint64_t generation_;
  std::unique_ptr<WritableFile> file_;
  std::uint64_t size_ = 0;
  std::uint64_t synced_size_ = 0;
  /// The mapping that the file's last schema describes.
  MappingPtr mapping_;
};

/// Visits the writes of a file in order, each with the mapping that analysed it. A crash can have torn the end of the
/// shard's last file, which is then ignored; any other damage throws `corrupt_index_exception`.
void read_log_file(const ShardFolder& folder, std::uint64_t generation, bool is_last,
                   const std::function<void(const LoggedWrite&, const Mapping&)>& visit);

/// Reads the records of a log that is still being written, across its generations. It checks no continuity.
class LogFollower {
 public:
  explicit LogFollower(ShardFolder folder) : folder_(std::move(folder)) {}

  /// Within `guard_mapped_reads`. Valid until the next call.
  /// None at the present end, which a later call may get past.
  std::optional<std::string_view> next();

 private:
  std::optional<std::string_view> next_in_file();

  ShardFolder folder_;
  std::unique_ptr<MappedFile> file_;
  std::uint64_t generation_ = 0;
  std::size_t offset_ = 0;
};

}  // namespace troupe
