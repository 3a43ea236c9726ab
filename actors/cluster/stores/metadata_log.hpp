#pragma once

#include <cstdint>
#include <string>

#include "actors/cluster/stores/entries.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Entries in one file, which grows by what changes, and is written anew when it has doubled. docs/metadata.md has the
/// format. Its calls block, and come one at a time.
///
/// The file ends in zeros, over which changes are written. There are always enough of them to remove every entry, so
/// that takes no new block of a full disk.
class MetadataLog {
 public:
  /// How much of that room a change may take when the file cannot grow.
  enum class Urgency {
    /// It leaves what the others need.
    ordinary,
    /// It leaves what removals need.
    setting,
    vital,
  };

  /// Reads the file if there is one, and changes nothing. Throws if it is damaged or of a newer format.
  MetadataLog(FileSystem& files, std::string path);

  /// A file that holds just this.
  static std::string encode(std::uint64_t version, const Entries& entries);

  /// 0 while nothing has been written.
  std::uint64_t version() const { return version_; }
  const Entries& entries() const { return entries_; }
  /// Whether the file may hold a change whose `append` failed. The next that succeeds settles it.
  bool is_in_doubt() const { return in_doubt_; }

  /// For a node that is about to act on it. Makes durable what a process that was killed has left, and gives the file
  /// its room if it lacks that and the disk has it.
  void take_over();
  /// Makes all of the changes durable, or throws and makes none.
  void append(std::uint64_t version, EntryChanges changes, Urgency urgency = Urgency::ordinary);
  /// Leaves the file in one piece, if it can, in which no damage can pass for the torn end of a crash.
  void close();

 private:
  void read(std::string_view bytes);
  void write_at(std::uint64_t offset, std::string_view bytes);
  /// Has the file reach well past `end`; or at least to `least` if the disk is full.
  void make_room(std::uint64_t end, std::uint64_t least);
  void take_back();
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
  /// Where the last frame starts.
  std::uint64_t last_frame_ = 0;
  /// With the zeros.
  std::uint64_t file_size_ = 0;
  /// What it takes to remove all entries, in any number of changes.
  std::uint64_t removal_bytes_ = 0;
  bool in_doubt_ = false;
};

}  // namespace troupe
