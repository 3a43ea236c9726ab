// `percentiles`, `percentile_ranks` and `median_absolute_deviation`: three questions to the same sketches.

#include <algorithm>
#include <cmath>

#include "base/number_text.hpp"
#include "search/aggregations/metrics/distributions.hpp"
#include "search/aggregations/partials/partial_metric.hpp"

namespace troupe::aggs {
namespace {

Distribution::Method take_method(Definition& definition) {
  Distribution::Method method;
  const Json* tdigest = definition.fields.take("tdigest");
  const Json* hdr = definition.fields.take("hdr");
  if (tdigest != nullptr && hdr != nullptr) throw illegal_argument("Only one percentiles method should be declared.");
  if (tdigest != nullptr) {
    JsonFields fields(*tdigest, "tdigest");
    method.compression = fields.take_double("compression").value_or(method.compression);
    fields.finish();
    if (!(method.compression >= 0)) {
      throw illegal_argument("[compression] must be greater than or equal to 0. Found [{}]",
                             java_text(method.compression));
    }
  }
  if (hdr != nullptr) {
    constexpr std::string_view digits = "number_of_significant_value_digits";
    JsonFields fields(*hdr, "hdr");
    method.significant_digits = hdr->find(digits) == nullptr ? 3 : fields.require(digits).as_int();
    fields.finish();
    if (method.significant_digits < 0 || method.significant_digits > 5) {
      throw illegal_argument("[numberOfSignificantValueDigits] must be between 0 and 5");
    }
  }
  return method;
}

class Percentiles final : public Aggregation {
 public:
  explicit Percentiles(Definition& definition)
      : Aggregation(definition, Shape::many_values),
        values_(ValueSpec::parse(definition, numeric_values, number_values)),
        method_(take_method(definition)),
        ranks_(type == "percentile_ranks"),
        keyed_(definition.fields.take_bool("keyed").value_or(true)) {
    if (ranks_) {
      for (const Json& value : definition.fields.require("values").items()) keys_.push_back(value.as_double());
      if (keys_.empty()) throw illegal_argument("[values] must not be an empty array: [{}]", name);
      if (std::ranges::any_of(keys_, [](double key) { return std::isnan(key); })) {
        throw illegal_argument("[values] must be numbers: [{}]", name);
      }
    } else {
      keys_ = take_percents(definition);
    }
    sort_paced(keys_);
    keys_.erase(std::unique(keys_.begin(), keys_.end()), keys_.end());
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<DistributionCollector>(BoundValues(scope, *this, values_), method_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<PercentileResults>((method_.hdr() ? "hdr_" : "tdigest_") + type, keys_, keyed_,
                                                       reduction.format(*this));
    merge_distributions(rows, method_, [&](Distribution& merged) {
      for (const double key : keys_) {
        results->numbers.push_back(answer(merged, key));
        reduction.pacer.tick(16);
      }
    });
    return results;
  }

  PartialMetricPtr partial_form() const override { return partial_percentiles(method_, keys_, keyed_); }

  bool has_property(std::string_view property) const override {
    const std::optional<double> key = parse_number<double>(property);
    return key && (ranks_ || (*key >= 0 && *key <= 100));
  }

  AggregationTable combine(const Combination& rows) const override {
    return rows.merge_sketches(Distribution(method_));
  }

  std::vector<double> order_values(const AggregationTable& table, std::string_view property) const override {
    const double key = *parse_number<double>(property);
    return measure_distributions(table, method_, [&](Distribution& merged) { return answer(merged, key); });
  }

 private:
  double answer(Distribution& merged, double key) const {
    return ranks_ ? merged.percent_up_to(key) : merged.percentile(key);
  }

  ValueSpec values_;
  Distribution::Method method_;
  bool ranks_;
  bool keyed_;
  std::vector<double> keys_;
};

class MedianAbsoluteDeviation final : public Aggregation {
 public:
  explicit MedianAbsoluteDeviation(Definition& definition)
      : Aggregation(definition, Shape::one_value),
        values_(ValueSpec::parse(definition, number_values, number_values)),
        method_{.compression = definition.fields.take_double("compression").value_or(1000)} {
    if (!(method_.compression > 0)) {
      throw illegal_argument("[compression] must be greater than 0. Found [{}] in [{}]", java_text(method_.compression),
                             name);
    }
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<DistributionCollector>(BoundValues(scope, *this, values_), method_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    std::vector<double> numbers;
    merge_distributions(rows, method_, [&](Distribution& merged) { numbers.push_back(deviation_of(merged)); });
    return std::make_unique<NumberResults>(type, std::move(numbers), reduction.format(*this));
  }

  AggregationTable combine(const Combination& rows) const override {
    return rows.merge_sketches(Distribution(method_));
  }

  std::vector<double> order_values(const AggregationTable& table, std::string_view /*property*/) const override {
    return measure_distributions(table, method_, [&](Distribution& merged) { return deviation_of(merged); });
  }

 private:
  double deviation_of(Distribution& merged) const {
    Distribution deviations(method_);
    const double median = merged.percentile(50);
    for (const auto& [value, count] : merged.clusters()) deviations.add(std::abs(value - median), count);
    return deviations.percentile(50);
  }

  ValueSpec values_;
  Distribution::Method method_;
};

}  // namespace

AggregationPtr make_percentiles(Definition& definition) { return make_aggregation<Percentiles>(definition); }
AggregationPtr make_median_absolute_deviation(Definition& definition) {
  return make_aggregation<MedianAbsoluteDeviation>(definition);
}

}  // namespace troupe::aggs
