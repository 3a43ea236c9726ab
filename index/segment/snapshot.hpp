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

/// What a search sees of one shard: some segments, oldest first, and their deletes. Immutable; thread-safe.
class Snapshot {
 public:
  explicit Snapshot(std::vector<SegmentView> segments, std::int64_t last_seq_no = no_seq_no);

  std::span<const SegmentView> segments() const { return segments_; }
  /// No other snapshot in this process has it.
  std::uint64_t id() const { return id_; }
  /// It holds exactly the effect of the shard's writes up to this one.
  std::int64_t last_seq_no() const { return last_seq_no_; }
  /// The segment of a document that is numbered within the shard, as `doc_base + doc`.
  const SegmentView& segment_of(DocId shard_doc) const;

  /// Numbers a field's terms across the segments. The first call builds the map, in slices; it lives as long as the
  /// snapshot.
  const OrdinalMap& ordinals(std::string_view field) const;
  /// The memory of that map; 0 if it has not been built.
  std::size_t ordinal_map_bytes(std::string_view field) const;

 private:
  std::vector<SegmentView> segments_;
  std::int64_t last_seq_no_;
  std::uint64_t id_;
  mutable Mutex cache_mutex_;
  mutable std::map<std::string, std::unique_ptr<const OrdinalMap>, std::less<>> ordinal_maps_
      ABSL_GUARDED_BY(cache_mutex_);
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

}  // namespace troupe
