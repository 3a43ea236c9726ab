#pragma once

#include <cstdint>
#include <vector>

#include "search/aggregations/values/value_spec.hpp"

namespace troupe::aggs {

/// If each of the block's documents has exactly one value, writes those to `out` and returns true. The 32-bit form cuts
/// them.
template <class T>
bool gather_one_each(const Column& column, const Block& block, T* out) {
  if (column.multi_valued()) return false;
  const std::span<const DocId> docs = block.docs();
  if (column.dense()) {
    column.gather(docs, out);
    return true;
  }
  BlockArray<std::uint32_t> indexes;
  const Presence presence = column.presence();
  for (std::size_t i = 0; i < docs.size(); ++i) {
    if (!presence.test(docs[i])) return false;
    indexes[i] = presence.rank(docs[i]);
  }
  column.values().gather({indexes.data(), docs.size()}, out);
  return true;
}

/// The values of the block's documents, in `buffer`.
Values<std::int64_t> read_column(const Column& column, const Block& block, ColumnValues& buffer);

/// Reads a field's column as it is stored, following the blocks from segment to segment.
class ColumnReader {
 public:
  explicit ColumnReader(const BoundValues& values) : values_(values) {}

  /// Null if the block's segment has no values.
  const SegmentField* field(const Block& block) {
    if (segment_ != &block.segment()) {
      segment_ = &block.segment();
      field_ = values_.in(*segment_);
    }
    return field_;
  }
  const Column* column(const Block& block) { return field(block) == nullptr ? nullptr : &field_->column(); }
  Values<std::int64_t> read(const Block& block);

 private:
  const BoundValues& values_;
  const SegmentView* segment_ = nullptr;
  const SegmentField* field_ = nullptr;
  ColumnValues buffer_;
};

/// Holds values that are made from those of a column.
template <class T>
struct ValueBuffer {
  /// Room for `size` values. What was there is lost.
  std::span<T> take(std::size_t size) {
    grow(values, size);
    return {values.data(), size};
  }

  /// `given`, which lies in another buffer, with `missing` for each document of the block that has no value.
  Values<T> with_missing(const Values<T>& given, const Block& block, T missing) {
    if (given.places == nullptr && given.size() != 0) return given;
    grow(values, given.size() + block.size());
    grow(places, given.size() + block.size());
    std::size_t size = 0;
    std::size_t next = 0;
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      if (next == given.size() || given.places[next] != place) {
        values[size] = missing;
        places[size++] = place;
      }
      for (; next < given.size() && given.places[next] == place; ++next) {
        values[size] = given.values[next];
        places[size++] = place;
      }
    }
    return {{values.data(), size}, size == block.size() ? nullptr : places.data()};
  }

  std::vector<T> values;
  std::vector<std::uint32_t> places;
};

}  // namespace troupe::aggs
