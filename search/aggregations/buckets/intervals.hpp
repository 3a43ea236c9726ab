#pragma once

// For histograms whose buckets depend on the data of all shards. The shards first send a summary of their values, from
// which the coordinator draws the boundaries; they then fill those buckets from a recording. So all counts are exact.

#include <functional>
#include <vector>

#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/statistics.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {

class IntervalCollector final : public Collector {
 public:
  /// The first results are those of `summary`. `Interval::values` are only kept `with_values`.
  IntervalCollector(const Aggregation& aggregation, const BoundValues& values, CollectorPtr summary, bool with_values);

  void collect(const Block& block) override;
  void finish() override { summary_->finish(); }
  AggregationTable build(Owners owners) override;
  AggregationTable answer(const AggregationQuestion& question) override;

 private:
  /// The intervals of one owner, which are the buckets from `first` on.
  struct Intervals {
    /// The first also holds what is below its start.
    BucketId bucket_of(double value) const;

    std::span<const double> starts;
    BucketId first = 0;
  };

  /// Where the values of a block with one owner lie in a few intervals, has the column find the documents of each.
  /// Returns false, having done nothing, if that does not apply.
  bool split(const Block& block, const Intervals& intervals);

  bool with_values_;
  NumberSource source_;
  CollectorPtr summary_;
  Recording recording_;
  Buckets buckets_;
};

/// One bucket, over all shards.
struct Interval {
  double start = 0;
  std::uint64_t doc_count = 0;
  /// Without the squares.
  Statistics values{};
};

/// Has the shards fill the buckets that start at each row's `boundaries`, and reduces their sub-aggregations. `add`
/// gets each in order, and either adds it to `results`, whose last row is the interval's, or returns false.
void reduce_intervals(Reduction& reduction, const Aggregation& aggregation, const Rows& first,
                      const std::vector<std::vector<double>>& boundaries, BucketResults& results,
                      const std::function<bool(const Interval&)>& add);

}  // namespace troupe::aggs
