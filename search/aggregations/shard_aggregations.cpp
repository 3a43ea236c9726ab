#include "search/aggregations/aggregation_tree.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/aggregations/framework/collector.hpp"

namespace troupe {

struct ShardAggregations::State {
  State(const Aggregations& aggregations, ShardContext& shard, const Weight& query, std::uint32_t shard_index,
        std::uint32_t shard_count)
      : needs(aggregations.needs),
        scope{.shard = shard,
              .query = query,
              .shard_index = shard_index,
              .shard_count = shard_count,
              .needs_scores = needs.scores,
              .collectors = std::vector<aggs::Collector*>(needs.aggregation_count),
              .styles = std::vector<std::vector<ValueStyle>>(needs.aggregation_count)},
        top(scope, aggregations.top.aggregations) {}

  const aggs::Needs& needs;
  aggs::ShardScope scope;
  aggs::Collectors top;
  aggs::BlockOrigin origin;
};

ShardAggregations::ShardAggregations(const Aggregations& aggregations, ShardContext& shard, const Weight& query,
                                     std::uint32_t shard_index, std::uint32_t shard_count)
    : state_(std::make_unique<State>(aggregations, shard, query, shard_index, shard_count)) {}

ShardAggregations::~ShardAggregations() = default;

void ShardAggregations::collect(const SegmentView& segment, const DocWindow& matches, Scorer& scorer) {
  if (state_->origin.segment != &segment) state_->origin = aggs::BlockOrigin::of(segment);
  aggs::BlockOrigin origin = state_->origin;
  aggs::BlockArray<float> scores;
  if (state_->needs.scores) origin.scores = scores.data();
  const aggs::Block block(origin, matches, 0);
  if (state_->needs.scores) {
    const std::span<const DocId> docs = block.docs();
    scorer.score(docs, scores.data());
    // Each score moves up to its document's place in the window, so the last moves first.
    for (std::size_t i = docs.size(); i-- > 0;) scores[docs[i] % DocWindow::size] = scores[i];
  }
  state_->top.collect(block);
}

AggregationPart ShardAggregations::finish() {
  constexpr aggs::BucketId everything = 0;
  state_->top.finish();
  return {state_->top.build({&everything, 1}), std::move(state_->scope.styles), std::move(state_->scope.with_meta)};
}

bool ShardAggregations::expects_questions() const { return state_->needs.questions; }

AggregationPart ShardAggregations::answer(const AggregationQuestion& question) {
  AggregationPart part;
  part.tables.push_back(state_->scope.collectors.at(question.aggregation)->answer(question));
  return part;
}

}  // namespace troupe
