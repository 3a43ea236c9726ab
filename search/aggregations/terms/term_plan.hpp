#pragma once

#include <cstdint>

#include "search/aggregations/framework/bucket_order.hpp"

namespace troupe::aggs {

/// Which of an aggregation's terms win. Shards and coordinator derive the same procedure from it.
struct TermPlan {
  /// Takes `size`, `shard_size`, `min_doc_count` and `shard_min_doc_count`; the plan holds their defaults.
  void take_thresholds(Definition& definition);

  /// Unless this is `none`, the threshold algorithm applies, with the first criterion of the order as the weight.
  Weighing weighing() const;
  /// A shard's weights bound those over all shards as long as they lie in this range: no part takes from a sum.
  struct WeightRange {
    bool contains(double weight) const { return weight >= least && weight <= most; }

    double least;
    double most;
  };
  WeightRange bounding_weights() const;
  bool weighs_counts() const { return order.criteria.front().by == BucketOrder::Criterion::By::count; }
  bool in_key_order() const { return order.criteria.size() == 1; }
  /// The direction in which pages go through the keys.
  bool pages_descend() const { return in_key_order() && order.criteria.front().descending; }
  /// Whether a term's count can keep it out of the results, and out of `sum_other_doc_count`.
  bool filters_counts() const { return min_doc_count > 1 || max_doc_count != UINT64_MAX; }
  bool allows_count(std::uint64_t count) const { return count >= min_doc_count && count <= max_doc_count; }
  /// Whether the first `size` terms in key order are the winners.
  bool first_keys_win() const { return in_key_order() && !filters_counts() && !exhaustive; }

  /// How many terms a shard sends unasked, in each of `rows`.
  std::uint32_t leader_count(std::uint32_t shard_count) const;
  std::uint32_t page_size(std::size_t rows) const;

  BucketOrder order = BucketOrder::by_count();
  std::uint32_t size = 10;
  std::uint32_t shard_size = 0;
  std::uint64_t min_doc_count = 1;
  std::uint64_t max_doc_count = UINT64_MAX;
  /// Whether every term's total is needed, whatever the order.
  bool exhaustive = false;
};

}  // namespace troupe::aggs
