#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "actors/services/transforms/source_view.hpp"
#include "actors/services/transforms/transform_record.hpp"

namespace troupe {

/// What has become of the documents that a continuous transform has counted.
struct SourceCensus {
  struct Index {
    /// The documents that were there at the last pass, and have been deleted or replaced since.
    std::uint64_t lost = 0;
    /// False if all of those have been replaced.
    bool deletes = false;
    /// Whether each of them was in at most one group.
    bool one_group_each = true;
  };

  /// For the pass from `progress.covered` to `progress.pending`. Throws a 503 if the view does not reach that far.
  static SourceCensus take(const SourceView& view, const Transform& transform, const TransformProgress& progress);

  /// By UUID: those that are in the view and in the pass.
  std::map<std::string, Index> indices;
  /// By UUID: what the next census will be compared with.
  Json baselines = Json::object();
};

}  // namespace troupe
