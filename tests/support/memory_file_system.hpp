#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "base/file_system.hpp"
#include "tests/support/random.hpp"

namespace troupe::test {

/// A file system in memory that knows what has been synced, and fails on request. Paths start with a slash.
class MemoryFileSystem final : public FileSystem {
 public:
  std::unique_ptr<WritableFile> create(const std::string& path) override;
  std::unique_ptr<WritableFile> extend(const std::string& path) override;
  std::unique_ptr<MappedFile> map(const std::string& path) override;
  void sync(const std::string& path) override;
  void truncate(const std::string& path, std::uint64_t size) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void create_directories(const std::string& path) override;
  bool exists(const std::string& path) override;
  std::vector<std::string> list(const std::string& directory) override;

  /// The calls so far that change or sync something.
  std::size_t changes() const { return changes_; }
  /// After `successes` more such calls, `failures` of them fail. An append that fails first writes half of its bytes.
  void fail_after(std::size_t successes, std::size_t failures = SIZE_MAX);
  bool has_failed() const { return has_failed_; }
  void heal() { fail_after(0, 0); }
  /// Keeps what was synced, and any part of the rest: some of the changes to each directory, and of each file's
  /// unsynced bytes some beginning, perhaps with a hole of zeros. Then heals.
  void lose_power(Random& random);

  /// A file's bytes, for a test to damage.
  std::string& content(const std::string& path) { return inode(path).bytes; }

 private:
  class Writable;

  struct Inode {
    std::string bytes;
    std::size_t synced = 0;
    bool is_directory = false;
  };

  using Entries = std::map<std::string, std::shared_ptr<Inode>>;

  /// Counts a call, and throws if it is to fail.
  void admit(const std::string& path);
  Inode& inode(const std::string& path);
  /// One atomic change of one directory; a null inode removes the name.
  void change(const Entries& entries);

  std::recursive_mutex mutex_;
  Entries entries_;
  Entries durable_;
  std::vector<Entries> unsynced_;
  std::size_t changes_ = 0;
  std::size_t successes_ = 0;
  std::size_t failures_ = 0;
  bool has_failed_ = false;
};

}  // namespace troupe::test
