#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "base/file_system.hpp"
#include "tests/support/random.hpp"

namespace troupe::test {

/// A file system in memory that knows what has been synced, and fails on request. Paths start with a slash.
///
/// As on Linux, a sync that fails leaves the pages clean: they still show what was written, and no later sync writes
/// them unless they change again. A directory is one such page.
class MemoryFileSystem final : public FileSystem {
 public:
  std::unique_ptr<WritableFile> overwrite(const std::string& path, std::uint64_t offset) override;
  std::unique_ptr<MappedFile> map(const std::string& path) override;
  void rename(const std::string& from, const std::string& to) override;
  void remove(const std::string& path) override;
  void create_directories(const std::string& path) override;
  bool exists(const std::string& path) override;
  std::vector<std::string> list(const std::string& directory) override;
  Capacity capacity(const std::string& path) override;

  /// The calls so far that change or sync something.
  std::size_t changes() const { return changes_; }
  /// After `successes` more such calls, `failures` of them fail. An append that fails first writes half of its bytes.
  void fail_after(std::size_t successes, std::size_t failures = SIZE_MAX);
  bool has_failed() const { return has_failed_; }
  void heal() { fail_after(0, 0); }
  /// After `successes` more syncs, one fails.
  void fail_sync_after(std::size_t successes) { syncs_left_ = successes + 1; }
  /// Makes it as large as its files, and this much more. Until then it has no size.
  void leave_room(std::int64_t bytes);
  /// Keeps what was synced, and any part of the rest: some of the changes to each directory, and of each file's
  /// unsynced bytes some beginning, perhaps with a hole. Then heals.
  void lose_power(Random& random);

  /// A file's bytes, for a test to damage.
  std::string& content(const std::string& path) { return inode(path).bytes; }

 private:
  class Writable;

  struct Range {
    std::size_t begin;
    std::size_t end;
  };

  struct Inode {
    void lose_power(Random& random);

    /// In the cache, and on the disk.
    std::string bytes;
    std::string stored;
    std::vector<Range> dirty;
    /// What a failed sync may or may not have written.
    std::vector<Range> dropped;
  };

  using Entries = std::map<std::string, std::shared_ptr<Inode>>;

  std::unique_ptr<WritableFile> open_empty(const std::string& path) override;
  void flush(const std::string& path) override;
  void flush(Inode& file, const std::string& path);
  std::int64_t used_bytes() const;
  void admit_sync(const std::string& path);
  /// Counts a call, and throws if it is to fail.
  void admit(const std::string& path);
  Inode& inode(const std::string& path);
  /// One atomic change of one directory; a null inode removes the name.
  void change(const Entries& entries);

  std::recursive_mutex mutex_;
  Entries entries_;
  Entries durable_;
  std::vector<Entries> unsynced_;
  /// Those whose last sync has failed, and that have not changed since.
  std::set<std::string> dropped_directories_;
  std::int64_t total_bytes_ = 0;
  std::size_t syncs_left_ = 0;
  std::size_t changes_ = 0;
  std::size_t successes_ = 0;
  std::size_t failures_ = 0;
  bool has_failed_ = false;
};

}  // namespace troupe::test
