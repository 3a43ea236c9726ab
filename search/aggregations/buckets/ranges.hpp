#pragma once

// What the range aggregations share, whatever they measure.

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "search/aggregations/buckets/labelled_results.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/framework/bucket_key.hpp"

namespace troupe::aggs {

/// One of a request's `ranges`. A null end is open.
struct GivenRange {
  std::optional<std::string> key;
  Json from;
  Json to;
  /// For `ip_range`.
  std::optional<std::string> mask;
};

/// Takes `ranges`, which are not empty.
std::vector<GivenRange> take_ranges(Definition& definition);

/// The numbers from `from` up to `to`, which is excluded.
struct NumberRange {
  WideNumber from = -INFINITY;
  WideNumber to = INFINITY;
  const GivenRange* given = nullptr;
};

/// The order in which buckets are shown.
void sort_ranges(std::vector<NumberRange>& ranges);

/// Puts each document into every range that holds one of its numbers.
class RangeCollector : public SlotCollector {
 public:
  /// The starts of `ranges` ascend. Their ends are compared as doubles.
  RangeCollector(ShardScope& scope, const Aggregation& aggregation, std::span<const NumberRange> ranges);

 protected:
  void distribute(const Block& block, const Values<double>& numbers);

 private:
  struct Ends {
    double from;
    double to;
  };

  /// For one number of each document, where no two ranges overlap.
  void distribute_once(const Block& block, std::span<const double> numbers, BucketId limit);

  std::vector<Ends> ranges_;
  bool disjoint_ = true;
  /// For each range, the greatest end of it and those before it.
  std::vector<double> reach_;
  std::vector<BucketId> found_once_;
  std::vector<DocId> docs_once_;
  std::vector<BucketId> found_;
  std::vector<std::uint32_t> places_;
  /// For each range, the last document that went into it, counted over all blocks.
  std::vector<std::uint64_t> last_taken_;
  std::uint64_t docs_seen_ = 0;
};

class RangeResults final : public LabelledResults {
 public:
  /// For each range, its key, and its ends as JSON members.
  RangeResults(std::string type, bool keyed, std::vector<std::string> labels, std::vector<std::string> ends)
      : LabelledResults(std::move(type), keyed ? Layout::keyed : Layout::list, std::move(labels), !keyed),
        ends_(std::move(ends)) {}

 private:
  void write_key(std::uint32_t bucket, JsonWriter& out) const override {
    LabelledResults::write_key(bucket, out);
    if (!ends_[slot(bucket)].empty()) out.raw(ends_[slot(bucket)]);
  }

  std::vector<std::string> ends_;
};

ResultsPtr reduce_number_ranges(Reduction& reduction, const Aggregation& aggregation, const Rows& rows,
                                const std::vector<NumberRange>& ranges, bool keyed, const ValueFormatPtr& format);

}  // namespace troupe::aggs
