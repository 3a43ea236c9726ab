#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "search/sort/key_reader.hpp"
#include "search/sort/nested_descent.hpp"

namespace troupe {

/// What keys that read a column share. In the usual case a document's rank is the least or greatest stored value of
/// it or of its nested documents, so the column's blocks bound the ranks; otherwise its values are collected and
/// reduced.
class ColumnKey : public KeyReader {
 public:
  void begin_segment(const SegmentView& segment) override;
  void read(std::span<const DocId> docs, const float* scores, std::int64_t* ranks) override;
  ValueBounds bounds(DocId from, DocId to) const override;
  std::uint32_t narrow(ValueBounds ranks, DocWindow& docs) const override;

 protected:
  /// `spacing` leaves room between the ranks of stored values: a value v has rank v << spacing, or its complement.
  ColumnKey(FieldKey key, unsigned spacing);

  std::int64_t rank_of(std::int64_t stored) const { return (stored << spacing_) ^ flip_; }
  /// The rank of a document with these stored values, which ascend; none if they do not count.
  virtual std::optional<std::int64_t> reduce(std::span<const std::int64_t> stored) const = 0;
  /// Keeps at least the documents with a stored value in `range`. Returns as `narrow` does.
  virtual std::uint32_t keep_range(ValueBounds range, DocWindow& docs) const {
    return column_->keep_range(range, docs);
  }

  FieldKey key_;
  SortMode mode_;
  std::int64_t flip_;
  /// Cleared by a subclass whose ranks are not those of `rank_of`.
  bool direct_;
  /// Null if the segment lacks the field.
  const SegmentField* stored_ = nullptr;
  std::int64_t missing_rank_ = 0;

 private:
  std::int64_t chosen_value(Column::Slice held) const {
    return column_->value(mode_ == SortMode::min ? held.begin : held.end - 1);
  }

  unsigned spacing_;
  const Column* column_ = nullptr;
  NestedDescent descent_;
  std::vector<std::int64_t> collected_;
};

}  // namespace troupe
