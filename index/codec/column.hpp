#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "index/codec/doc_window.hpp"
#include "index/codec/number_index.hpp"
#include "index/codec/packed_values.hpp"
#include "index/codec/presence.hpp"

namespace troupe {

/// The values of some documents, each with the place in the list of the document that holds it.
struct ColumnValues {
  std::vector<std::int64_t> values;
  std::vector<std::uint32_t> places;
};

/// One field's values by document, in one segment: numbers in their sortable encoding, or ordinals of the field's
/// terms. A document's values ascend; its ordinals are distinct. A view of mapped memory; thread-safe.
class Column {
 public:
  /// Indexes of values: [begin, end).
  struct Slice {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    bool empty() const { return begin == end; }
    std::uint32_t size() const { return end - begin; }
  };

  Column() = default;
  /// `starts` is empty unless some document has several values.
  Column(const Presence& presence, const PackedValues& starts, const PackedValues& values, const NumberIndex& index);

  /// Whether every document of the segment has exactly one value, so that a value's index is its document.
  bool dense() const { return presence_.all() && !multi_valued(); }
  bool multi_valued() const { return starts_.size() != 0; }
  const Presence& presence() const { return presence_; }
  /// Over the whole segment, deleted documents included.
  ValueBounds bounds() const { return values_.bounds(); }
  /// Encloses the values of the documents [from, to), to the precision of a block; empty if they have none.
  ValueBounds bounds(DocId from, DocId to) const;

  Slice slice(DocId doc) const {
    if (!presence_.test(doc)) return {};
    const std::uint32_t rank = presence_.rank(doc);
    return multi_valued() ? Slice{start(rank), start(rank + 1)} : Slice{rank, rank + 1};
  }
  std::int64_t value(std::uint32_t index) const { return values_[index]; }
  const PackedValues& values() const { return values_; }
  /// It may cover nothing. `RangeFilter` uses it.
  const NumberIndex& index() const { return index_; }
  /// The index of the first value of the documents at or after `doc`.
  std::uint32_t first_index(DocId doc) const;
  /// Replaces indexes of values, which ascend, with the documents that hold them.
  void to_docs(std::span<std::uint32_t> indexes) const;

  /// The value of each of `docs`, which ascend. Only if `dense()`.
  void gather(std::span<const DocId> docs, std::int64_t* out) const { values_.gather(docs, out); }
  /// The same, for values that fit 32 bits unsigned, as ordinals do.
  void gather(std::span<const DocId> docs, std::uint32_t* out) const { values_.gather(docs, out); }
  /// Replaces `out` with all values of `docs`, which ascend. For any column.
  void read(std::span<const DocId> docs, ColumnValues& out) const;

  /// Keeps the documents that have a value within `range`. Returns the number of blocks that their bounds decided.
  std::uint32_t keep_range(ValueBounds range, DocWindow& docs) const;
  /// Keeps the documents that have a value that is `wanted`.
  template <class Predicate>
  void keep_values(DocWindow& docs, const Predicate& wanted) const {
    docs.keep_if([&](DocId doc) {
      Slice rest = slice(doc);
      while (!rest.empty() && !wanted(values_[rest.begin])) ++rest.begin;
      return !rest.empty();
    });
  }

 private:
  std::uint32_t start(std::uint32_t rank) const { return static_cast<std::uint32_t>(starts_[rank]); }
  /// `keep_range` for a column that some documents lack, and in which none has several values.
  std::uint32_t keep_sparse_range(ValueBounds range, DocWindow& docs) const;

  Presence presence_;
  PackedValues starts_;
  PackedValues values_;
  NumberIndex index_;
};

}  // namespace troupe
