#include <cmath>

#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/compensated_sum.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

class WeightedAvgCollector final : public Collector {
 public:
  WeightedAvgCollector(BoundValues values, BoundValues weights)
      : values_(std::move(values)), weights_(std::move(weights)) {}

  void collect(const Block& block) override {
    grow(sums_, block.owner_limit());
    const Values<double> values = values_.reals(block);
    const Values<double> weights = weights_.reals(block);
    if (block.owners() == nullptr && values.places == nullptr && weights.places == nullptr &&
        values.size() == weights.size()) {
      // In a copy, the sums stay in registers.
      Sums sums = sums_[block.owner()];
      for (std::size_t i = 0; i < values.size(); ++i) sums.add(values.values[i], weights.values[i]);
      sums_[block.owner()] = sums;
      return;
    }
    std::size_t w = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      const std::uint32_t place = values.place(i);
      while (w < weights.size() && weights.place(w) < place) ++w;
      if (w == weights.size() || weights.place(w) != place) continue;
      if (w + 1 < weights.size() && weights.place(w + 1) == place) {
        throw aggregation_error(
            "Encountered more than one weight for a single document. Use a script to combine multiple weights-per-doc "
            "into a single value.");
      }
      sums_[block.owner_at(place)].add(values.values[i], weights.values[w]);
    }
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    for (const BucketId owner : owners) {
      const Sums sums = owner < sums_.size() ? sums_[owner] : Sums();
      table.numbers.insert(table.numbers.end(), {sums.weighted.value(), sums.weights.value()});
    }
    return table;
  }

 private:
  struct Sums {
    void add(double value, double weight) {
      weighted.add(value * weight);
      weights.add(weight);
    }

    CompensatedSum weighted;
    CompensatedSum weights;
  };

  NumberSource values_;
  NumberSource weights_;
  std::vector<Sums> sums_;
};

class WeightedAvg final : public Aggregation {
 public:
  explicit WeightedAvg(Definition& definition)
      : Aggregation(definition, Shape::one_value),
        values_(take_source(definition, "value")),
        weights_(take_source(definition, "weight")) {
    values_.format = definition.fields.take_string("format");
  }

  CollectorPtr bind(ShardScope& scope) const override {
    BoundValues values(scope, *this, values_);
    return std::make_unique<WeightedAvgCollector>(std::move(values), BoundValues(scope, *this, weights_));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    std::vector<double> averages(rows.size());
    std::vector<bool> absent(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row, reduction.pacer.tick()) {
      CompensatedSum weighted;
      CompensatedSum weights;
      for (const Part& part : rows[row]) {
        weighted.add(part.table->numbers[2 * part.index]);
        weights.add(part.table->numbers[2 * part.index + 1]);
      }
      absent[row] = weights.value() == 0;
      averages[row] = absent[row] ? NAN : weighted.value() / weights.value();
    }
    return std::make_unique<NumberResults>(type, std::move(averages),
                                           values_.format ? reduction.format(*this) : nullptr, std::move(absent));
  }

  AggregationTable combine(const Combination& rows) const override { return rows.add_up(2); }

  std::vector<double> order_values(const AggregationTable& table, std::string_view /*property*/) const override {
    std::vector<double> averages(table.numbers.size() / 2);
    paced_for(averages.size(), [&](std::size_t row) {
      const double weights = table.numbers[2 * row + 1];
      averages[row] = weights == 0 ? NAN : table.numbers[2 * row] / weights;
    });
    return averages;
  }

 private:
  static ValueSpec take_source(Definition& definition, std::string_view key) {
    JsonFields fields(definition.fields.require(key), key);
    ValueSpec spec = ValueSpec::parse(definition, fields, numeric_values, number_values);
    if (spec.format) throw content_error("[{}] unknown field [format]", key);
    fields.finish();
    return spec;
  }

  ValueSpec values_;
  ValueSpec weights_;
};

}  // namespace

AggregationPtr make_weighted_avg(Definition& definition) { return make_aggregation<WeightedAvg>(definition); }

}  // namespace troupe::aggs
