#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "index/shard/segment_set.hpp"
#include "index/shard/shard_folder.hpp"
#include "index/shard/write_history.hpp"

namespace troupe {

/// What a shard's manifest holds: a state that needs no log.
struct Commit {
  /// Grows with each commit.
  std::uint64_t generation = 0;
  /// The first generation of the log that may hold a later write.
  std::uint64_t log_generation = 0;
  std::uint64_t next_segment = 0;
  std::int64_t primary_term = 1;
  SegmentSetPtr segments = std::make_shared<SegmentSet>();
  /// Up to the last write of `segments`.
  WriteHistory history;
  /// The manifest's checksum; set by reading or writing it.
  std::uint64_t checksum = 0;
};

/// Opens the segments too. Throws `corrupt_index_exception`, naming the file, if one is damaged or of a newer format.
Commit read_commit(const ShardFolder& folder, std::chrono::steady_clock::time_point now);

/// Reads all of its segments, and throws `corrupt_index_exception` if a checksum is wrong.
void verify_commit(const Commit& commit);

/// Writes the file of a segment that is held in memory, and opens it.
std::shared_ptr<const Segment> store_held_segment(const ShardFolder& folder, const Segment& held);

/// Syncs the segments that `previous` lacks, and swaps the manifest atomically. After a failure, either commit may be
/// the one on the disk. After a `sync_failed`, the segments that `previous` lacks are of no more use.
void write_commit(const ShardFolder& folder, Commit& commit, const SegmentSet& previous);

/// The files of a commit by their names, readable whatever the shard does next. In an empty folder they are a shard.
struct PinnedCommit {
  std::map<std::string, std::shared_ptr<const MappedFile>> files;
  std::int64_t max_seq_no = no_seq_no;
};

/// The last commit of a shard that may be open, verified. Blocks.
PinnedCommit pin_commit(const ShardFolder& folder);

}  // namespace troupe
