// `sum`, `min`, `max`, `avg`, `stats` and `extended_stats`: each keeps some of the same five numbers.

#include <cmath>

#include "search/aggregations/metrics/stats_collector.hpp"
#include "search/aggregations/partials/partial_metric.hpp"

namespace troupe::aggs {
namespace {

class Stats final : public Aggregation {
 public:
  explicit Stats(Definition& definition)
      : Aggregation(definition, definition.type.ends_with("stats") ? Shape::many_values : Shape::one_value),
        values_(ValueSpec::parse(definition, numeric_values, number_values)) {
    const bool all = shape == Shape::many_values;
    if (type == "extended_stats") sigma_ = take_sigma(definition);
    kept_ = {.count = all || type == "avg",
             .sum = all || type == "avg" || type == "sum",
             .min = all || type == "min",
             .max = all || type == "max",
             .squares = sigma_.has_value()};
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return make_stats_collector(BoundValues(scope, *this, values_), kept_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    std::vector<Statistics> merged(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row, reduction.pacer.tick()) merged[row] = kept_.merge(rows[row]);
    if (shape == Shape::many_values) {
      return std::make_unique<StatisticsResults>(type, std::move(merged), reduction.format(*this), sigma_);
    }
    std::vector<double> numbers(rows.size());
    std::vector<bool> absent(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      numbers[row] = *merged[row].property(type, false, 0);
      absent[row] = kept_.count ? merged[row].count == 0 : !kept_.sum && std::isinf(numbers[row]);
    }
    return std::make_unique<NumberResults>(type, std::move(numbers), reduction.format(*this), std::move(absent));
  }

  PartialMetricPtr partial_form() const override { return partial_statistic(type, kept_); }

  bool has_property(std::string_view property) const override {
    if (shape == Shape::one_value) return Aggregation::has_property(property);
    return Statistics().property(property, sigma_.has_value(), 0).has_value();
  }

  AggregationTable combine(const Combination& rows) const override { return kept_.combine(rows); }

  std::vector<double> order_values(const AggregationTable& table, std::string_view property) const override {
    return kept_.values(table, shape == Shape::one_value ? type : property, sigma_);
  }

  Weighing weighing(std::string_view property, bool descending) const override {
    if (shape == Shape::one_value) property = type;
    if (property == "sum" && descending) return Weighing::sum;
    return property == (descending ? "max" : "min") ? Weighing::greatest : Weighing::none;
  }

 private:
  ValueSpec values_;
  std::optional<double> sigma_;
  KeptStatistics kept_;
};

}  // namespace

AggregationPtr make_stats(Definition& definition) { return make_aggregation<Stats>(definition); }

}  // namespace troupe::aggs
