#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "search/aggregations/framework/path.hpp"
#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {

/// An aggregation of other aggregations' results. It runs on the coordinator alone. Immutable; thread-safe.
class Pipeline : public Heading {
 public:
  explicit Pipeline(Definition& definition);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  virtual ~Pipeline() = default;

  /// `level` holds the siblings' results, and `parent` their buckets; it is null at the top. Returns the pipeline's own
  /// results for that level, or null if it only changes which buckets the parent shows.
  virtual ResultsPtr apply(Reduction& reduction, const Level& level, BucketResults* parent) const = 0;
  /// Throws if the paths do not suit the siblings that they start at.
  virtual void check(const Siblings& /*siblings*/) const {}

  /// What it reads.
  std::vector<Path> paths;

 protected:
  /// These take their parameter.
  void take_one_path(Definition& definition);
  void take_gap_policy(Definition& definition);
  void take_format(Definition& definition);
  static void require_histogram_parent(const Definition& definition);
  static void require_buckets_parent(const Definition& definition);

  /// The number that `steps` lead to from a bucket, after the gap policy: NaN stands for a gap. None where a pipeline
  /// left the bucket without a result.
  std::optional<double> resolve(const BucketResults& buckets, std::uint32_t bucket,
                                std::span<const std::string> steps) const;

  bool insert_zeros_ = false;
  /// Null for none.
  ValueFormatPtr format_;
};

/// A number for some buckets.
class SparseNumbers : public NumberResults {
 public:
  SparseNumbers(std::string type, std::uint32_t row_count, ValueFormatPtr format);

  void set(std::uint32_t row, double number);
  bool has(std::uint32_t row) const override { return present_[row]; }

 private:
  std::vector<bool> present_;
};

/// Checks the pipelines' paths, and puts each pipeline after those that it reads.
void order_pipelines(Siblings& siblings);

template <class T>
PipelinePtr make_pipeline(Definition& definition) {
  return PipelinePtr(std::unique_ptr<const Pipeline>(new T(definition)));
}

}  // namespace troupe::aggs
