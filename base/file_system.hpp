#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// There is no room, or none to spare. It has the name and the status of OpenSearch's block at the flood stage.
inline constexpr ErrorKind disk_full{429, "cluster_block_exception"};
/// The file may have lost any of its bytes, even if it still shows them. It has to be written anew from their source.
inline constexpr ErrorKind sync_failed{500, "sync_failed_exception"};

/// A file being written in order. Nothing is buffered, and nothing is durable before `sync`.
///
/// Linux drops the pages that a sync has failed to write, and the next sync succeeds without them. So after that
/// failure every call throws it again.
class WritableFile {
 public:
  virtual ~WritableFile() = default;
  void append(std::string_view bytes);
  void sync();

 private:
  virtual void write(std::string_view bytes) = 0;
  virtual void flush() = 0;

  std::optional<Error> sync_failure_;
};

/// A file's bytes, valid until this is destroyed, even if the file is removed. They start on an 8-byte boundary.
/// Read them within `guard_mapped_reads`.
class MappedFile {
 public:
  virtual ~MappedFile() = default;
  virtual std::string_view bytes() const = 0;
  /// Some of its bytes, read within a guard.
  std::string copy(std::size_t offset = 0, std::size_t size = SIZE_MAX) const;
  /// Throws `corrupt_index` once a read has met an unreadable page.
  virtual void check_readable() const {}
};

/// Of a file system. Both are 0 where it does not tell.
struct Capacity {
  std::int64_t total_bytes = 0;
  std::int64_t available_bytes = 0;
};

/// The one way to the disk, so that tests can fail any call and drop whatever was not synced.
/// Thread-safe. A failure throws an `Error` that names the path: `disk_full` for want of room.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Creates the file, or empties it.
  std::unique_ptr<WritableFile> create(const std::string& path);
  /// Opens a file that exists, to write over its bytes from `offset` on, and past its end.
  virtual std::unique_ptr<WritableFile> overwrite(const std::string& path, std::uint64_t offset) = 0;
  virtual std::unique_ptr<MappedFile> map(const std::string& path) = 0;
  /// All of a small file.
  std::string read(const std::string& path) { return map(path)->copy(); }
  /// Makes the content of a closed file durable. Throws `sync_failed`, and then does so until the file is created anew.
  void sync_file(const std::string& path);
  /// Makes a directory's entries durable. After a failure it has the system write them again.
  void sync(const std::string& directory);
  /// Atomic; replaces `to`.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Removes a file, or a directory with all in it. A missing path is no error.
  virtual void remove(const std::string& path) = 0;
  /// Creates the directory and its parents, durably.
  virtual void create_directories(const std::string& path) = 0;
  virtual bool exists(const std::string& path) = 0;
  /// The names in a directory, sorted.
  virtual std::vector<std::string> list(const std::string& directory) = 0;
  /// Of the file system that holds `path`. It takes a system call, and no I/O on a local disk.
  virtual Capacity capacity(const std::string& path) = 0;

  /// Creates the file with these bytes, and syncs it. A failure leaves no file that takes room.
  void write(const std::string& path, std::string_view bytes);
  /// Replaces the file atomically and durably.
  void replace(const std::string& path, std::string_view bytes);

 private:
  virtual std::unique_ptr<WritableFile> open_empty(const std::string& path) = 0;
  virtual void flush(const std::string& path) = 0;

  bool is_distrusted(const std::string& path);
  void set_distrusted(const std::string& path, bool distrusted);

  Mutex mutex_;
  /// The files and directories whose sync has failed.
  std::set<std::string> distrusted_ ABSL_GUARDED_BY(mutex_);
};

/// The directory that holds `path`.
std::string parent_of(const std::string& path);

/// The operating system's.
FileSystem& disk();

}  // namespace troupe
