#include "search/aggregations/aggregation_tree.hpp"
#include "search/aggregations/aggregations.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/terms/term_pools.hpp"

namespace troupe {

struct AggregationReducer::State {
  const Aggregations& aggregations;
  aggs::Reduction reduction;
  aggs::TermPools pools{};
};

AggregationReducer::AggregationReducer(const Aggregations& aggregations, const Settings& cluster_settings,
                                       std::int64_t now_millis)
    : state_(new State{aggregations, {cluster_settings, now_millis}}) {}

AggregationReducer::~AggregationReducer() = default;

// Merging waits for all shards: sums and sketches depend on the order, and questions need each shard's part.
void AggregationReducer::add(std::uint32_t shard_index, AggregationPart part) {
  state_->reduction.shards[shard_index] = std::move(part);
}

void AggregationReducer::finish(const AskShards& ask, bool typed_keys, bool complete, JsonWriter& out) {
  aggs::Reduction& reduction = state_->reduction;
  reduction.ask = &ask;
  reduction.pools = &state_->pools;
  reduction.complete = complete;

  // All that a shard matched is one bucket, with the top-level aggregations below it.
  std::vector<AggregationTable> roots(reduction.shards.size());
  aggs::Rows everything;
  auto root = roots.begin();
  for (auto& [shard, part] : reduction.shards) {
    state_->pools.keep(part);
    root->children = std::move(part.tables);
    everything.add({&*root++, 0, shard});
  }
  everything.close_row();

  aggs::Level top;
  reduction.reduce_aggregations(state_->aggregations.top, everything, top);
  reduction.run_pipelines(state_->aggregations.top, top, nullptr);
  aggs::Output output{out, typed_keys};
  out.begin_object();
  top.write(0, output);
  out.end_object();
}

Json AggregationReducer::profile() const {
  Json list = Json::array();
  for (const auto& [id, exchange] : state_->reduction.exchanges) {
    list.push_back(Json::object({{"name", exchange.name},
                                 {"rounds", exchange.rounds},
                                 {"terms_exchanged", exchange.terms},
                                 {"merged_in_key_order", exchange.paged}}));
  }
  return list;
}

}  // namespace troupe
