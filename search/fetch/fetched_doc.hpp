#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_object_builder.hpp"
#include "index/source/source_index.hpp"
#include "search/fetch/source_cache.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/sort/hit.hpp"

namespace troupe {

/// One hit on its way through the sub-phases. Its source is read only if one of them asks.
class FetchedDoc {
 public:
  /// One step from a root document down to a nested one.
  struct NestedStep {
    /// From the object of the step before.
    std::string field;
    std::size_t offset = 0;
  };

  FetchedDoc(const ShardContext& shard, const Hit& hit, SourceCache& sources);

  const Hit& hit() const { return hit_; }
  const SegmentView& view() const { return view_; }
  const Segment& segment() const { return *view_.segment; }
  /// Within the segment.
  DocId doc() const { return doc_; }
  DocId root() const { return root_; }
  /// The nested path, and the way there; empty for a root document.
  const std::string& level() const { return level_; }
  const std::vector<NestedStep>& nested_steps() const { return steps_; }

  /// The source as it is kept, for stored fields. That of a nested document is `{"full.path": {...}}`, so that paths
  /// read the same.
  std::string_view kept_source();
  /// The part of it that the mapping's `_source` lets a user see.
  std::string_view visible_source();
  /// The same two, to look up paths in.
  SourceIndex& kept_values();
  SourceIndex& visible_values();

  /// What the hit shows as `fields`.
  JsonObjectBuilder fields;

 private:
  void locate_nested();

  const Mapping& mapping_;
  const Hit& hit_;
  SourceCache& sources_;
  const SegmentView& view_;
  DocId doc_;
  DocId root_;
  std::string level_;
  std::vector<NestedStep> steps_;
  std::optional<std::string> nested_source_;
  std::optional<std::string> visible_source_;
  std::optional<SourceIndex> kept_values_;
  std::optional<SourceIndex> visible_values_;
};

}  // namespace troupe
