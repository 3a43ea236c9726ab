#pragma once

#include <memory>
#include <vector>

#include "base/json_writer.hpp"
#include "search/sort/sort.hpp"

namespace troupe {

class Contenders;
class KeyReader;

/// A sort bound to one shard. It reads one segment at a time, for any number of `TopHits`.
/// The sort and the context must outlive it.
class ShardSort {
 public:
  /// Throws a 400 for a field that cannot be sorted by.
  ShardSort(const Sort& sort, ShardContext& shard);
  ShardSort(const ShardSort&) = delete;
  ShardSort& operator=(const ShardSort&) = delete;
  ~ShardSort();

  const Sort& sort() const { return sort_; }
  void begin_segment(const SegmentView& segment);
  const SegmentView& segment() const { return *segment_; }
  KeyReader& reader(std::size_t key) const { return *readers_[key]; }
  /// As `KeyReader::read`.
  void read(std::size_t key, std::span<const DocId> docs, const float* scores, std::int64_t* ranks);
  /// Ranks keep their meaning until this changes. It is never 0 within a segment.
  std::uint64_t ranking() const { return ranking_; }
  /// Whether the ranks of all keys compare across segments.
  bool ranks_last() const { return ranks_last_; }
  /// Working memory that all collectors of this sort share.
  Contenders& contenders() const { return *contenders_; }

  /// The values of a request's `search_after`.
  std::vector<SortValue> parse_values(const Json& values) const;
  /// Writes a hit's values as the array that a response shows.
  void write_values(const std::vector<SortValue>& values, JsonWriter& out) const;

 private:
  const Sort& sort_;
  std::vector<std::unique_ptr<KeyReader>> readers_;
  std::unique_ptr<Contenders> contenders_;
  const SegmentView* segment_ = nullptr;
  std::uint64_t ranking_ = 0;
  bool ranks_last_ = true;
};

}  // namespace troupe
