#include "search/sort/nested_descent.hpp"

#include "base/error.hpp"
#include "index/mapping/mapping.hpp"
#include "search/fetch/side_query.hpp"
#include "search/query/nested/block_join.hpp"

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
    step.kept.reset();
    step.scorer = step.filter == nullptr ? nullptr : step.filter->scorer(segment);
  }
}

std::span<const DocId> NestedDescent::sources_of(DocId hit) {
  sources_.clear();
  descend(hit, 0);
  return sources_;
}

void NestedDescent::keep_holders(DocWindow& hits, absl::FunctionRef<void(DocWindow&)> keep_nested) const {
  const DocWindow level = level_window(*own_level_, hits.base);
  DocWindow nested = blocks_of(hits, level);
  keep_nested(nested);
  DocWindow holders = parents_of(nested, level);
  // The first may have nested documents in the window before.
  if (!level.none()) holders.set(level.next(level.base));
  hits.intersect(holders);
}

bool NestedDescent::picks(Step& step, DocId doc) {
  if (step.scorer == nullptr) return step.level->contains(doc);
  if (!step.kept || step.kept->base != DocWindow::base_of(doc)) {
    DocWindow kept = level_window(*step.level, doc);
    if (!kept.none()) step.scorer->approximate(kept);
    step.kept = kept;
  }
  if (!step.kept->test(doc)) return false;
  float score = 0;
  if (step.scorer->approximates()) step.scorer->score({&doc, 1}, &score);
  return score != no_match;
}

void NestedDescent::descend(DocId doc, std::size_t depth) {
  if (depth == steps_.size()) return sources_.push_back(doc);
  Step& step = steps_[depth];
  if (step.filter != nullptr && step.scorer == nullptr) return;
  std::uint32_t taken = 0;
  for (DocId child = (depth == 0 ? own_level_ : steps_[depth - 1].level)->block_start(doc); child < doc; ++child) {
    if (picks(step, child) && taken++ < step.spec->max_children) descend(child, depth + 1);
  }
}

}  // namespace troupe
