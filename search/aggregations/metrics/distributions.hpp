#pragma once

#include <functional>
#include <vector>

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/sketches/distribution.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {

/// Keeps a `Distribution` for each owner, and sends it as a sketch.
class DistributionCollector final : public Collector {
 public:
  DistributionCollector(BoundValues values, Distribution::Method method)
      : source_(std::move(values)), method_(method) {}

  void collect(const Block& block) override;
  AggregationTable build(Owners owners) override;

 private:
  NumberSource source_;
  Distribution::Method method_;
  std::vector<Distribution> distributions_;
};

/// Passes each row's merged distribution to `take`, in order.
void merge_distributions(const Rows& rows, Distribution::Method method, const std::function<void(Distribution&)>& take);

/// What `measure` gives for each row of one table.
std::vector<double> measure_distributions(const AggregationTable& table, Distribution::Method method,
                                          const std::function<double(Distribution&)>& measure);

/// For each row, a number for each of `keys`; NaN for none.
class PercentileResults final : public Results {
 public:
  PercentileResults(std::string type, std::vector<double> keys, bool keyed, ValueFormatPtr format)
      : Results(std::move(type)), keys_(std::move(keys)), keyed_(keyed), format_(std::move(format)) {}

  void write(std::uint32_t row, Output& out) const override;
  double value(std::uint32_t row, std::string_view property) const override;
  bool has_many_values() const override { return true; }

  std::vector<double> numbers;

 private:
  std::vector<double> keys_;
  bool keyed_;
  ValueFormatPtr format_;
};

/// Takes `percents`, or gives their default.
std::vector<double> take_percents(Definition& definition);

}  // namespace troupe::aggs
