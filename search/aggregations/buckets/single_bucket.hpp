#pragma once

#include "search/aggregations/framework/buckets.hpp"

namespace troupe::aggs {

/// For an aggregation with a fixed number of buckets: the `slot`-th of an owner is number `owner * slots + slot`.
class SlotCollector : public Collector {
 public:
  SlotCollector(ShardScope& scope, const Aggregation& aggregation, std::uint32_t slots = 1)
      : scope_(scope), buckets_(scope, aggregation.children.aggregations), slots_(slots) {}

  void finish() override { buckets_.finish(); }
  AggregationTable build(Owners owners) override { return buckets_.build_slots(owners, slots_); }
  /// Only for a single bucket.
  AggregationTable build_for_order(Owners owners) override;

 protected:
  ShardScope& scope_;
  Buckets buckets_;
  std::uint32_t slots_;
};

/// An aggregation with one bucket, which a `SlotCollector` fills.
class SingleBucket : public Aggregation {
 public:
  explicit SingleBucket(Definition& definition) : Aggregation(definition, Shape::one_bucket) {}

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override;
  bool has_property(std::string_view property) const override;
  Weighing weighing(std::string_view /*property*/, bool descending) const override {
    return descending ? Weighing::sum : Weighing::none;
  }
};

}  // namespace troupe::aggs
