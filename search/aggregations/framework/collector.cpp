#include "search/aggregations/framework/collector.hpp"

#include <algorithm>

#include "search/query/nested/nested_level.hpp"

namespace troupe::aggs {

AggregationTable Collector::answer(const AggregationQuestion& /*question*/) {
  throw illegal_state("this aggregation takes no questions");
}

Collectors::Collectors(ShardScope& scope, std::span<const AggregationPtr> aggregations) {
  for (const AggregationPtr& aggregation : aggregations) {
    const std::size_t with_meta = scope.with_meta.size();
    collectors_.push_back(aggregation->bind(scope));
    if (scope.with_meta.size() != with_meta) scope.with_meta.push_back(aggregation->id);
    scope.collectors[aggregation->id] = collectors_.back().get();
    checkpoint();
  }
}

void Collectors::collect(const Block& block) {
  for (const CollectorPtr& collector : collectors_) {
    collector->collect(block);
    pacer_.tick(32 + block.size());
  }
}

void Collectors::finish() {
  for (const CollectorPtr& collector : collectors_) collector->finish();
}

std::vector<AggregationTable> Collectors::build(Owners owners) {
  std::vector<AggregationTable> tables;
  tables.reserve(collectors_.size());
  for (const CollectorPtr& collector : collectors_) {
    tables.push_back(collector->build(owners));
    checkpoint();
  }
  return tables;
}

void for_each_live_block(const ShardScope& scope, const std::function<void(const Block&)>& take) {
  const std::vector<float> scores(scope.needs_scores ? DocWindow::size : 0, 1);
  for (const SegmentView& segment : scope.shard.visible().segments()) {
    BlockOrigin origin = BlockOrigin::of(segment);
    if (scope.needs_scores) origin.scores = scores.data();
    for (DocId base = 0; base < segment.segment->doc_count(); base += DocWindow::size) {
      const DocWindow live = segment.live_window(base);
      if (!live.none()) take(Block(origin, live, 0));
      checkpoint();
    }
  }
}

void for_each_live_block(const ShardScope& scope, std::string_view path,
                         const std::function<void(const Block&)>& take) {
  if (path.empty()) return for_each_live_block(scope, take);
  for_each_live_block(scope, [&](const Block& block) {
    const NestedLevel roots(*block.segment().segment, {});
    const NestedLevel level(*block.segment().segment, path);
    if (level.empty()) return;
    std::vector<DocId> nested;
    for (const DocId root : block.docs()) roots.append_children(root, level, nested);
    for (auto from = nested.begin(); from != nested.end(); checkpoint()) {
      const auto to = std::lower_bound(from, nested.end(), DocWindow::base_of(*from) + DocWindow::size);
      take(Block(block.origin(), std::span<const DocId>(from, to), nullptr, 1));
      from = to;
    }
  });
}

}  // namespace troupe::aggs
