#pragma once

#include <cstdint>

#include <optional>

#include "index/codec/column.hpp"

namespace troupe {

struct ColumnLayout {
  Column open(const char* section, const Presence& presence) const {
    return {presence, PackedValues(section, starts), PackedValues(section, values), NumberIndex(section, index)};
  }

  PackedValues::Layout starts;
  PackedValues::Layout values;
  NumberIndex::Layout index;
  TROUPE_FIELDS(starts, values, index)
};

/// Writes the values of the documents that have the field, in the order of the documents.
class ColumnWriter {
 public:
  ColumnWriter(ByteSink& out, bool multi_valued, bool indexed = false)
      : starts_(out), values_(out), multi_valued_(multi_valued) {
    if (indexed) index_.emplace(out);
  }

  /// Comes before a document's values, which ascend.
  void begin_doc() {
    if (multi_valued_) starts_.add(values_.size());
  }
  void add(std::int64_t value) {
    values_.add(value);
    if (index_) index_->add(value);
  }

  ColumnLayout finish() {
    begin_doc();
    return {starts_.finish(), values_.finish(), index_ ? index_->finish() : NumberIndex::Layout()};
  }

 private:
  PackedValuesWriter starts_;
  PackedValuesWriter values_;
  std::optional<NumberIndexWriter> index_;
  bool multi_valued_;
};

}  // namespace troupe
