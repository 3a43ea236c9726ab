#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "search/query/nested/nested_level.hpp"
#include "search/scoring/scorer.hpp"
#include "search/sort/sort.hpp"

namespace troupe {

/// Finds the documents whose values a sort key reads for a hit: those that the key's `nested` picks, or the hit itself.
class NestedDescent {
 public:
  /// Throws a 400 for a path that is not nested, unless the key is `unmapped` anyway. `key` must outlive it.
  NestedDescent(const SortKey& key, ShardContext& shard, bool unmapped = false);

  void begin_segment(const SegmentView& segment);
  /// They ascend, and are valid until the next call.
  std::span<const DocId> sources_of(DocId hit);

 private:
  struct Step {
    const SortKey::Nested* spec;
    WeightPtr filter;
    std::optional<NestedLevel> level{};
    ScorerPtr scorer{};
  };

  void descend(DocId doc, std::size_t depth);

  std::string own_path_;
  std::optional<NestedLevel> own_level_;
  std::vector<Step> steps_;
  std::vector<DocId> sources_;
};

}  // namespace troupe
