#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/count_results.hpp"
#include "search/aggregations/partials/partial_metric.hpp"
#include "search/aggregations/values/value_counter.hpp"

namespace troupe::aggs {
namespace {

class ValueCountCollector final : public Collector {
 public:
  explicit ValueCountCollector(BoundValues values) : counter_(std::move(values)) {}

  void collect(const Block& block) override {
    grow(totals_, block.owner_limit());
    const std::span<const std::uint32_t> counts = counter_.count(block);
    if (counts.empty() && block.owners() == nullptr) {
      totals_[block.owner()] += block.size();
      return;
    }
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      totals_[block.owner_at(place)] += counts.empty() ? 1 : counts[place];
    }
  }

  AggregationTable build(Owners owners) override {
    AggregationTable table{.numbers = std::vector<double>(owners.size())};
    paced_for(owners.size(), [&](std::size_t i) {
      table.numbers[i] = owners[i] < totals_.size() ? static_cast<double>(totals_[owners[i]]) : 0;
    });
    return table;
  }

 private:
  ValueCounter counter_;
  std::vector<std::uint64_t> totals_;
};

class ValueCount final : public Aggregation {
 public:
  explicit ValueCount(Definition& definition)
      : Aggregation(definition, Shape::one_value), values_(ValueSpec::parse(definition, any_values, string_values)) {}

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<ValueCountCollector>(BoundValues(scope, *this, values_));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    std::vector<double> totals(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row, reduction.pacer.tick()) {
      for (const Part& part : rows[row]) totals[row] += part.table->numbers[part.index];
    }
    return std::make_unique<CountResults>(type, std::move(totals));
  }

  PartialMetricPtr partial_form() const override { return partial_statistic("count", {.count = true}); }

  Weighing weighing(std::string_view /*property*/, bool descending) const override {
    return descending ? Weighing::sum : Weighing::none;
  }

 private:
  ValueSpec values_;
};

}  // namespace

AggregationPtr make_value_count(Definition& definition) { return make_aggregation<ValueCount>(definition); }

}  // namespace troupe::aggs
