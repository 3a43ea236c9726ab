#include "tests/search/aggregations/sharded_index.hpp"

#include <algorithm>
#include <numeric>

#include "base/msgpack.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/aggregations/terms/term_pools.hpp"

namespace troupe::test {
namespace {

template <class T>
T sent(const T& message) {
  return unpack<T>(pack(message));
}

struct RunningShard {
  RunningShard(ShardReader reader, const Settings& settings, const Query& query, const Aggregations& aggregations,
               std::uint32_t index, std::uint32_t count)
      : context(std::move(reader), settings, 0),
        weight(query.weigh(context, {})),
        collector(aggregations, context, *weight, index, count) {}

  AggregationPart run() {
    for (const SegmentView& segment : context.snapshot().segments()) {
      const ScorerPtr scorer = weight->scorer(segment);
      for (DocId base = 0; scorer != nullptr && base < segment.segment->doc_count(); base += DocWindow::size) {
        DocWindow matches = segment.live_window(base);
        scorer->match(matches);
        if (!matches.none()) collector.collect(segment, matches, *scorer);
      }
    }
    return collector.finish();
  }

  ShardContext context;
  WeightPtr weight;
  ShardAggregations collector;
};

}  // namespace

ShardedIndex::ShardedIndex(std::string_view properties, std::uint32_t shard_count) {
  for (std::uint32_t i = 0; i < shard_count; ++i)
    shards_.emplace_back(fmt::format(R"({{"properties": {}}})", properties));
}

void ShardedIndex::add(const Json& source, Random& random) {
  const std::uint32_t shard = random.below(shards_.size());
  add(source, shard);
  if (random.chance(0.002)) shards_[shard].end_segment();
}

Json ShardedIndex::aggregate(const Json& aggs, const Json& query) {
  PlainParseContext parsing;
  const auto aggregations = parse_aggregations(aggs, parsing);
  const QueryPtr parsed = parse_query(query, parsing);
  std::deque<RunningShard> running;
  for (TestIndex& shard : shards_) {
    running.emplace_back(shard.reader(), settings, *parsed, *aggregations, running.size(), shards_.size());
  }
  snapshots_.clear();
  for (const RunningShard& shard : running) snapshots_.push_back(shard.context.reader().snapshot);
  std::deque<aggs::TermPools> nodes(node_count);
  const auto deliver = [&](std::uint32_t shard, AggregationPart part) {
    if (coordinator_has_shards && shard % node_count == 0) return part;
    nodes[shard % node_count].keep_for_wire(part);
    return sent(part);
  };
  std::vector<std::uint32_t> order(shards_.size());
  std::iota(order.begin(), order.end(), 0);
  std::shuffle(order.begin(), order.end(), arrival_.engine);
  AggregationReducer reducer(*aggregations, settings, 0);
  for (const std::uint32_t shard : order) reducer.add(shard, deliver(shard, running[shard].run()));

  const AskShards ask = [&](const std::vector<std::pair<std::uint32_t, AggregationQuestion>>& questions) {
    std::vector<AggregationPart> answers;
    for (const auto& [shard, question] : questions) {
      if (!running[shard].collector.expects_questions()) throw illegal_state("the shard expects no questions");
      answers.push_back(deliver(shard, question.handle == 0
                                           ? running[shard].collector.answer(sent(question))
                                           : AggregationPart{{nodes[shard % node_count].answer(sent(question))}}));
    }
    return answers;
  };
  JsonWriter out;
  reducer.finish(ask, false, true, out);
  profile = reducer.profile();
  return Json::parse(out.text());
}

Json one_aggregation(std::string_view type, Json body, Json children) {
  return Json::object({{"x", Json::object({{std::string(type), std::move(body)}, {"aggs", std::move(children)}})}});
}

}  // namespace troupe::test
