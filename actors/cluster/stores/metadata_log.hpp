#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "actors/cluster/stores/entries.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Entries in one file, which grows by what changes, and is written anew when it has doubled. docs/metadata.md has the
/// format. Its calls block, and come one at a time.
class MetadataLog {
 public:
  /// Reads the file if there is one, and changes nothing. Throws if it is damaged or of a newer format.
  MetadataLog(FileSystem& files, std::string path);

  /// A file that holds just this.
  static std::string encode(std::uint64_t version, const Entries& entries);

  /// 0 while nothing has been written.
  std::uint64_t version() const { return version_; }
  const Entries& entries() const { return entries_; }
  /// Whether the file may hold a change whose `append` failed. The next that succeeds settles it.
  bool is_in_doubt() const { return in_doubt_; }

  /// Makes all of the changes durable, or throws and makes none.
  void append(std::uint64_t version, EntryChanges changes);
  /// Leaves the file in one piece, if it can, in which no damage can pass for the torn end of a crash.
  void close();

 private:
  void read(std::string_view bytes);
  void open_at_end();
  void rewrite();
  void try_rewrite();

  FileSystem& files_;
  std::string path_;
  std::uint64_t version_ = 0;
  Entries entries_;
  /// Of the frames that count. It is 0 if the file has to be written anew before it can take another.
  std::uint64_t size_ = 0;
  /// The size that the file has doubled from.
  std::uint64_t rewritten_size_ = 0;
  std::unique_ptr<WritableFile> end_;
  bool in_doubt_ = false;
};

}  // namespace troupe
