#pragma once

#include <algorithm>
#include <map>
#include <optional>

#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/terms/term_counter.hpp"
#include "search/aggregations/terms/term_filter.hpp"
#include "search/aggregations/terms/term_row.hpp"

namespace troupe::aggs {

/// The shard's side of every aggregation that picks some of many keys. It counts them all, and hands them to its node
/// if their codes mean the same on other shards. Otherwise it sends the leaders or the first page, and keeps its table
/// for the coordinator's questions. Sub-aggregations that do not decide the order are collected for the winners alone,
/// from a recording.
class TermsCollector : public Collector {
 public:
  /// `filtered` says that `set_filter` will be given one that drops terms.
  TermsCollector(ShardScope& scope, const Aggregation& aggregation, const TermPlan& plan, KeySourcePtr keys,
                 bool filtered = false);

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
  /// Gives a table its `order`, from the bucket of each entry.
  void add_order(TermTable& table, Owners buckets);
  void make_table();
  /// Where terms are many, are weighed by a value, and a few stand out, the threshold algorithm will ask about little
  /// else. The leaders of such a row are found without a table of all terms; for another row this gives none.
  std::optional<AggregationTable> outstanding_leaders(BucketId owner);
  /// Answers a question about one row as if it had just these buckets.
  AggregationTable answer_from_buckets(const AggregationQuestion& question, Owners buckets);
  TermRow& row_of(BucketId owner);
  /// What `min_doc_count: 0` shows: the codes of all documents, matching or not, that pass the filter.
  const std::vector<Code>& all_codes();
  AggregationTable answer_from_rows(const AggregationQuestion& question);
  AggregationTable collect_winners(const AggregationQuestion& question);

  const Aggregation& aggregation_;
  const TermPlan& plan_;
  /// That of the documents which are collected.
  std::string nested_path_ = scope_.shard.nested_path;
  std::vector<AggregationPtr> eager_;
  std::unique_ptr<TermCounter> counter_;
  std::optional<Buckets> deferred_;
  Recording recording_;
  std::optional<BoundFilter> filter_;
  /// Null until it is needed, and once the node has it.
  std::shared_ptr<TermTable> table_;
  std::map<BucketId, TermRow> rows_;
  std::optional<std::vector<Code>> all_codes_;
  Pacer pacer_;
};

}  // namespace troupe::aggs
