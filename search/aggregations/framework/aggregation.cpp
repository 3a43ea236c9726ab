#include "search/aggregations/framework/aggregation.hpp"

#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {

std::uint32_t take_positive(Definition& definition, std::string_view key, std::int32_t otherwise) {
  const std::int32_t value = definition.fields.take_int(key).value_or(otherwise);
  if (value <= 0)
    throw illegal_argument("[{}] must be greater than 0. Found [{}] in [{}]", key, value, definition.name);
  return value;
}

const Aggregation* Siblings::find(std::string_view name) const {
  for (const AggregationPtr& aggregation : aggregations) {
    if (aggregation->name == name) return aggregation.get();
  }
  return nullptr;
}

Aggregation::Aggregation(Definition& definition, Shape shape)
    : Heading{definition.name, definition.type, std::move(definition.meta)},
      id(definition.needs.aggregation_count++),
      shape(shape),
      children(std::move(definition.children)) {
  if (shape < Shape::one_bucket && !(children.aggregations.empty() && children.pipelines.empty())) {
    throw Error(400, "aggregation_initialization_exception",
                fmt::format("Aggregator [{}] of type [{}] cannot accept sub-aggregations", name, type));
  }
}

AggregationTable Combination::add_up(std::size_t width) const {
  AggregationTable sums{.numbers = std::vector<double>(size * width)};
  for_each([width, out = sums.numbers.data()](const AggregationTable& table, std::size_t from, std::size_t to) {
    for (std::size_t i = 0; i < width; ++i) out[to * width + i] += table.numbers[from * width + i];
  });
  return sums;
}

}  // namespace troupe::aggs
