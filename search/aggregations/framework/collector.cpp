#include "search/aggregations/framework/collector.hpp"

namespace troupe::aggs {
namespace {

/// What a collector may allocate to read one block.
constexpr std::size_t scratch_bytes = 32 << 10;
/// What a row takes in a table, apart from its keys, sketches and buckets.
constexpr std::size_t row_bytes = 48;

}  // namespace

AggregationTable Collector::answer(const AggregationQuestion& /*question*/) {
  throw illegal_state("this aggregation takes no questions");
}

void Collector::weigh(Owners /*owners*/, std::string_view /*property*/, double* /*weights*/) {
  throw illegal_state("this aggregation has no weights");
}

Collectors::Collectors(ShardScope& scope, std::span<const AggregationPtr> aggregations) : scope_(scope) {
  for (const AggregationPtr& aggregation : aggregations) {
    scope.memory.add(scratch_bytes);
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
    checkpoint();
  }
}

void Collectors::finish() {
  for (const CollectorPtr& collector : collectors_) collector->finish();
}

std::vector<AggregationTable> Collectors::build(Owners owners) {
  std::vector<AggregationTable> tables;
  tables.reserve(collectors_.size());
  for (const CollectorPtr& collector : collectors_) {
    scope_.reply_memory.add(owners.size() * row_bytes);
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

}  // namespace troupe::aggs
