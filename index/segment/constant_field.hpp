#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "index/codec/byte_sink.hpp"
#include "index/segment/segment_field.hpp"

namespace troupe {

/// A keyword that has one value in every document of a segment. It is built in memory, from the mapping, and so also
/// covers the documents that were written before it was mapped.
class ConstantField {
 public:
  ConstantField(std::string_view name, std::string_view value, DocId doc_count);

  const std::string& name() const { return name_; }
  const SegmentField& field() const { return *field_; }

  /// The segment's others. Set before the field is shared.
  const ConstantField* next = nullptr;

 private:
  std::string name_;
  ByteSink bytes_;
  std::optional<SegmentField> field_;
};

}  // namespace troupe
