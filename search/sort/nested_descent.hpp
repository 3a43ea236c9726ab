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
  bool descends() const { return !steps_.empty(); }
  /// The sources of the hits from `hit` on lie from the document returned on.
  DocId first_source(DocId hit) const { return descends() ? own_level_->block_start(hit) : hit; }
  /// Keeps at least the hits with a nested document that `keep_nested` keeps. Only if it `descends`.
  void keep_holders(DocWindow& hits, absl::FunctionRef<void(DocWindow&)> keep_nested) const;
  /// They ascend, and are valid until the next call.
  std::span<const DocId> sources_of(DocId hit);

 private:
  struct Step {
    const SortKey::Nested* spec;
    WeightPtr filter;
    std::optional<NestedLevel> level{};
    ScorerPtr scorer{};
    /// What the filter may keep of the level's documents in the last window that was asked about.
    std::optional<DocWindow> kept{};
  };

  static bool picks(Step& step, DocId doc);
  void descend(DocId doc, std::size_t depth);

  std::string own_path_;
  std::optional<NestedLevel> own_level_;
  std::vector<Step> steps_;
  std::vector<DocId> sources_;
};

}  // namespace troupe
