#include "search/sort/nested_descent.hpp"

#include "base/error.hpp"
#include "index/mapping/mapping.hpp"
#include "search/fetch/side_query.hpp"

namespace troupe {

NestedDescent::NestedDescent(const SortKey& key, ShardContext& shard, bool unmapped) : own_path_(shard.nested_path) {
  for (const SortKey::Nested* nested = key.nested.get(); nested != nullptr; nested = nested->inner.get()) {
    if (!shard.mapping().is_nested(nested->path)) {
      if (unmapped) break;
      throw query_shard_error("[nested] failed to find nested object under path [{}]", nested->path);
    }
    shard.nested_path = nested->path;
    steps_.push_back({nested, nested->filter ? weigh_aside(*nested->filter, shard, Scoring::none()) : nullptr});
    shard.nested_path = own_path_;
  }
}

void NestedDescent::begin_segment(const SegmentView& segment) {
  if (!steps_.empty()) own_level_.emplace(*segment.segment, own_path_);
  for (Step& step : steps_) {
    step.level.emplace(*segment.segment, step.spec->path);
    step.scorer = step.filter == nullptr ? nullptr : step.filter->scorer(segment);
  }
}

std::span<const DocId> NestedDescent::sources_of(DocId hit) {
  sources_.clear();
  descend(hit, 0);
  return sources_;
}

void NestedDescent::descend(DocId doc, std::size_t depth) {
  if (depth == steps_.size()) return sources_.push_back(doc);
  Step& step = steps_[depth];
  if (step.filter != nullptr && step.scorer == nullptr) return;
  std::vector<DocId> children;
  (depth == 0 ? own_level_ : steps_[depth - 1].level)->append_children(doc, *step.level, children);
  std::uint32_t taken = 0;
  for (const DocId child : children) {
    float score = 0;
    if (step.scorer != nullptr) step.scorer->score({&child, 1}, &score);
    if (score != no_match && taken++ < step.spec->max_children) descend(child, depth + 1);
  }
}

}  // namespace troupe
