#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace troupe {

/// A file being written from start to end. Nothing is buffered, and nothing is durable before `sync`.
class WritableFile {
 public:
  virtual ~WritableFile() = default;
  virtual void append(std::string_view bytes) = 0;
  virtual void sync() = 0;
};

/// A file's bytes, valid until this is destroyed, even if the file is removed. They start on an 8-byte boundary.
class MappedFile {
 public:
  virtual ~MappedFile() = default;
  virtual std::string_view bytes() const = 0;
};

/// The one way to the disk, so that tests can fail any call and drop whatever was not synced.
/// Thread-safe. A failure throws an `Error` that names the path.
class FileSystem {
 public:
  virtual ~FileSystem() = default;

  /// Creates the file, or empties it.
  virtual std::unique_ptr<WritableFile> create(const std::string& path) = 0;
  /// Opens a file that exists, to append to it.
  virtual std::unique_ptr<WritableFile> extend(const std::string& path) = 0;
  virtual std::unique_ptr<MappedFile> map(const std::string& path) = 0;
  /// Makes a file's content, or a directory's entries, durable.
  virtual void sync(const std::string& path) = 0;
  virtual void truncate(const std::string& path, std::uint64_t size) = 0;
  /// Atomic; replaces `to`.
  virtual void rename(const std::string& from, const std::string& to) = 0;
  /// Removes a file, or a directory with all in it. A missing path is no error.
  virtual void remove(const std::string& path) = 0;
  /// Creates the directory and its parents, durably.
  virtual void create_directories(const std::string& path) = 0;
  virtual bool exists(const std::string& path) = 0;
  /// The names in a directory, sorted.
  virtual std::vector<std::string> list(const std::string& directory) = 0;

  /// Replaces the file atomically and durably.
  void replace(const std::string& path, std::string_view bytes);
};

/// The operating system's.
FileSystem& disk();

}  // namespace troupe
