#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/mutex.hpp"
#include "index/segment/ordinal_map.hpp"
#include "index/segment/segment.hpp"

namespace troupe {

class TermNumbering;

/// What a search sees of one shard: some segments, oldest first, and their deletes. Immutable; thread-safe.
class Snapshot {
 public:
  /// It keeps alive the shared ordinals that the shard's `previous` one has used.
  explicit Snapshot(std::vector<SegmentView> segments, std::int64_t last_seq_no = no_seq_no,
                    const Snapshot* previous = nullptr);
  Snapshot(const Snapshot&) = delete;
  Snapshot& operator=(const Snapshot&) = delete;
  ~Snapshot();

  std::span<const SegmentView> segments() const { return segments_; }
  /// No other snapshot in this process has it.
  std::uint64_t id() const { return id_; }
  /// It holds exactly the effect of the shard's writes up to this one.
  std::int64_t last_seq_no() const { return last_seq_no_; }
  /// The segment of a document that is numbered within the shard, as `doc_base + doc`.
  const SegmentView& segment_of(DocId shard_doc) const;

  /// Numbers a field's terms across the segments, in byte order. The first call builds the map, in slices; it lives as
  /// long as the snapshot.
  const OrdinalMap& ordinals(std::string_view field) const;
  /// What numbers a field's terms across all shards of the index. It lives as long as the snapshot.
  TermNumbering& numbering(const std::string& index_uuid, std::string_view field) const;
  /// The memory that either holds for the field.
  std::size_t ordinal_map_bytes(std::string_view field) const;

 private:
  std::vector<SegmentView> segments_;
  std::int64_t last_seq_no_;
  std::uint64_t id_;
  mutable Mutex cache_mutex_;
  mutable std::map<std::string, std::unique_ptr<const OrdinalMap>, std::less<>> ordinal_maps_
      ABSL_GUARDED_BY(cache_mutex_);
  mutable std::map<std::string, std::shared_ptr<TermNumbering>, std::less<>> numberings_ ABSL_GUARDED_BY(cache_mutex_);
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace troupe
