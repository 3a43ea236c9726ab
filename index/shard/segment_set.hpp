#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "index/segment/segment.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/write_batch.hpp"

namespace troupe {

/// A delete leaves a tombstone: an empty document that keeps the id's stamp for a while. Tombstones have segments of
/// their own, which searches never see, so any number of them take no memory.
enum class SegmentKind : std::uint8_t { documents, tombstones };

struct ShardSegment {
  /// Names its file.
  std::uint64_t number = 0;
  SegmentKind kind = SegmentKind::documents;
  SegmentView view;
  /// The first version of the set that had it.
  std::uint64_t added_in = 1;
  /// No write in it is younger.
  std::chrono::steady_clock::time_point sealed_at;
};

/// A shard's segments, which hold exactly the effect of the writes up to `max_seq_no`: an id is live in at most one of
/// them. Shared as immutable; a change makes a copy with the next version.
struct SegmentSet {
  /// `read_segments`, for these.
  void guard_reads(absl::FunctionRef<void()> read) const { read_segments(segments, read, &ShardSegment::view); }
  /// Within `guard_reads`. Looks in the segments that were added after version `newer_than`.
  /// `hash` is `hash_bytes(id)`.
  std::optional<LocatedWrite> find(std::string_view id, std::uint64_t hash, std::uint64_t newer_than = 0) const;
  std::optional<StoredDocument> read(std::string_view id) const;
  /// Null if there is no such segment.
  const ShardSegment* segment(std::uint64_t number) const;
  /// What a search would see.
  std::vector<SegmentView> searchable() const;
  /// Of the segments that are held in memory, for want of room on the disk.
  std::uint64_t held_bytes() const;

  /// Marks live documents as deleted. Addresses in segments that are gone do not count.
  void remove(std::vector<DocAddress> addresses);

  /// Of each kind, oldest first.
  std::vector<ShardSegment> segments;
  std::uint64_t version = 1;
  std::int64_t max_seq_no = no_seq_no;
};

using SegmentSetPtr = std::shared_ptr<const SegmentSet>;

}  // namespace troupe
