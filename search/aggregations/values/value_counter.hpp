#pragma once

#include <optional>

#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {

/// Tells how many values of any type each document has, without reading them unless a script makes them.
class ValueCounter {
 public:
  explicit ValueCounter(BoundValues values);

  /// One count for each document of the block; empty if all have exactly one value.
  std::span<const std::uint32_t> count(const Block& block);

  /// Those of the block's documents that have a value; none if that takes counting.
  std::optional<DocWindow> holders(const Block& block);

 private:
  BoundValues bound_;
  ColumnReader reader_{bound_};
  std::optional<DocumentScript> script_;
  ScriptResults<std::string> evaluated_;
  ValueBuffer<float> scores_;
  ValueBuffer<std::uint32_t> counts_;
};

}  // namespace troupe::aggs
