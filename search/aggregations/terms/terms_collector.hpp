#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/terms/term_counter.hpp"
#include "search/aggregations/terms/term_filter.hpp"
#include "search/aggregations/terms/term_plan.hpp"

namespace troupe::aggs {

/// The shard's side of every aggregation that picks some of many keys. It counts them all, sends the leaders or the
/// first page, and keeps its table for the coordinator's questions. Sub-aggregations that do not decide the order are
/// collected for the winners alone, from a recording.
class TermsCollector : public Collector {
 public:
  TermsCollector(ShardScope& scope, const Aggregation& aggregation, const TermPlan& plan, KeySourcePtr keys);

  /// `values` are those that the keys were made from.
  void set_filter(const TermFilter& filter, const BoundValues& values);

  void collect(const Block& block) override;
  void finish() override { counter_->finish(); }
  AggregationTable build(Owners owners) override;
  AggregationTable answer(const AggregationQuestion& question) override;

 protected:
  ShardScope& scope_;
  KeySourcePtr keys_;

 private:
  /// A table in the making, with the bucket of each of its terms.
  struct Reply {
    AggregationTable table;
    std::vector<BucketId> buckets;
  };

  TermRow& row_of(BucketId owner);
  /// What `min_doc_count: 0` shows: the codes of all documents, matching or not.
  const std::vector<Code>& all_codes();
  void append(Reply& reply, const TermRow& row, std::span<const std::uint32_t> positions, TermsSummary summary,
              bool with_weights);
  void append_leaders(Reply& reply, const TermRow& row);
  void append_heavy(Reply& reply, const AggregationQuestion::Item& item);
  void append_named(Reply& reply, const AggregationQuestion::Item& item);
  void append_page(Reply& reply, TermRow& row, const std::string* after, std::uint32_t count);
  void add_order_tables(Reply& reply);
  AggregationTable collect_winners(const AggregationQuestion& question);

  const Aggregation& aggregation_;
  const TermPlan& plan_;
  Weighing weighing_;
  /// That of the documents which are collected.
  std::string nested_path_ = scope_.shard.nested_path;
  std::vector<AggregationPtr> eager_;
  std::unique_ptr<TermCounter> counter_;
  std::optional<Buckets> deferred_;
  Recording recording_;
  std::optional<BoundFilter> filter_;
  std::map<BucketId, TermRow> rows_;
  std::optional<std::vector<Code>> all_codes_;
  Pacer pacer_;
};

}  // namespace troupe::aggs
