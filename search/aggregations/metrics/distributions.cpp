#include "search/aggregations/metrics/distributions.hpp"

#include <algorithm>
#include <cmath>

#include "base/number_text.hpp"
#include "base/one_or_many.hpp"

namespace troupe::aggs {

void DistributionCollector::collect(const Block& block) {
  grow(distributions_, block.owner_limit(), Distribution(method_));
  const Values<double> values = source_.reals(block);
  if (block.owners() == nullptr) return distributions_[block.owner()].add(values.values);
  Pacer pacer;
  for (std::size_t i = 0; i < values.size(); ++i, pacer.tick()) {
    distributions_[block.owner_at(values.place(i))].add(values.values[i]);
  }
}

AggregationTable DistributionCollector::build(Owners owners) {
  AggregationTable table;
  table.sketches.resize(owners.size());
  for (std::size_t i = 0; i < owners.size(); ++i) {
    if (owners[i] >= distributions_.size()) continue;
    table.sketches[i] = distributions_[owners[i]].serialize();
    checkpoint();
  }
  return table;
}

void merge_distributions(const Rows& rows, Distribution::Method method,
                         const std::function<void(Distribution&)>& take) {
  for (std::uint32_t row = 0; row < rows.size(); ++row) {
    Distribution merged(method);
    for (const Part& part : rows[row]) {
      merged.merge(part.table->sketches[part.index]);
      checkpoint();
    }
    take(merged);
  }
}

std::vector<double> measure_distributions(const AggregationTable& table, Distribution::Method method,
                                          const std::function<double(Distribution&)>& measure) {
  std::vector<double> measures;
  Pacer pacer;
  for (const std::string& sketch : table.sketches) {
    Distribution distribution(method);
    distribution.merge(sketch);
    measures.push_back(measure(distribution));
    pacer.tick(4 + sketch.size() / 16);
  }
  return measures;
}

void PercentileResults::write(std::uint32_t row, Output& out) const {
  JsonWriter& json = out.json;
  keyed_ ? json.begin_object("values") : json.begin_array("values");
  for (std::size_t i = 0; i < keys_.size(); ++i, out.pacer.tick(4)) {
    if (!keyed_) json.begin_object().field("key", keys_[i]);
    const std::string name = keyed_ ? java_text(keys_[i]) : "value";
    const double number = numbers[row * keys_.size() + i];
    if (std::isnan(number)) {
      json.field(name, nullptr);
    } else {
      write_number(json, name, number, format_);
    }
    if (!keyed_) json.end_object();
  }
  keyed_ ? json.end_object() : json.end_array();
}

double PercentileResults::value(std::uint32_t row, std::string_view property) const {
  const auto key = std::ranges::find(keys_, parse_number<double>(property).value_or(NAN));
  return key == keys_.end() ? Results::value(row, property) : numbers[row * keys_.size() + (key - keys_.begin())];
}

std::vector<double> take_percents(Definition& definition) {
  const Json* given = definition.body.find("percents");
  definition.fields.take("percents");
  if (given == nullptr) return {1, 5, 25, 50, 75, 95, 99};
  std::vector<double> percents;
  for (const Json& percent : one_or_many(*given)) {
    percents.push_back(percent.as_double());
    if (!(percents.back() >= 0 && percents.back() <= 100)) {
      throw illegal_argument("percent must be in [0,100], got [{}]: [{}]", java_text(percents.back()), definition.name);
    }
  }
  if (percents.empty()) throw illegal_argument("[percents] must not be empty: [{}]", definition.name);
  return percents;
}

}  // namespace troupe::aggs
