#include "search/aggregations/framework/bucket_order.hpp"

#include <absl/strings/ascii.h>

#include <cmath>

#include "base/one_or_many.hpp"

namespace troupe::aggs {
namespace {

using By = BucketOrder::Criterion::By;

void resolve_order_path(BucketOrder::Criterion& criterion, const Siblings& children) {
  using Shape = Aggregation::Shape;
  const auto invalid = [&](std::string_view why) {
    return aggregation_error("Invalid aggregation order path [{}]. {}", criterion.path.text, why);
  };
  const std::vector<std::string>& steps = criterion.path.steps;
  const Siblings* level = &children;
  std::size_t step = 0;
  do {
    criterion.target = level->find(steps[step]);
    if (criterion.target == nullptr) {
      throw invalid(
          fmt::format("The provided aggregation [{}] either does not exist, or is a pipeline aggregation and cannot be "
                      "used to sort "
                      "the buckets.",
                      steps[step]));
    }
    if (step++ == 0) criterion.child = criterion.target;
    level = &criterion.target->children;
  } while (criterion.target->shape == Shape::one_bucket && step < steps.size() &&
           !criterion.target->has_property(steps[step]));

  const Shape shape = criterion.target->shape;
  if (shape == Shape::many_buckets || shape == Shape::no_value || step + 1 < steps.size()) {
    throw invalid(
        "Buckets can only be sorted on a sub-aggregator path that is built out of zero or more single-bucket "
        "aggregations within the path and a final single-bucket or a metrics aggregation at the path end.");
  }
  if (step < steps.size()) criterion.property = steps[step];
  if (shape == Shape::many_values && criterion.property.empty()) {
    throw invalid("When ordering on a multi-value metrics aggregation a metric name must be specified.");
  }
  if (!criterion.target->has_property(criterion.property)) {
    throw invalid(fmt::format("Unknown metric name [{}] on [{}].", criterion.property, criterion.target->name));
  }
}

BucketOrder::Criterion parse_criterion(const JsonMember& member, const Siblings& children) {
  const std::string direction = absl::AsciiStrToLower(member.value.as_string());
  if (direction != "asc" && direction != "desc") throw parsing_error("Unknown order direction [{}]", direction);
  BucketOrder::Criterion criterion{By::value, direction == "desc"};
  if (member.key == "_count") {
    criterion.by = By::count;
  } else if (member.key == "_key" || member.key == "_term" || member.key == "_time") {
    criterion.by = By::key;
  } else {
    criterion.path = Path::parse(member.key);
    resolve_order_path(criterion, children);
  }
  return criterion;
}

}  // namespace

BucketOrder BucketOrder::parse(const Json& json, const Siblings& children) {
  BucketOrder order;
  for (const Json& item : one_or_many(json)) {
    if (item.members().empty()) throw parsing_error("Must specify at least one field for [order]");
    // As in OpenSearch, the last member of an object counts: several criteria take an array.
    Criterion criterion = parse_criterion(item.members().back(), children);
    if (order.criteria.empty() || order.criteria.back().by != By::key) order.criteria.push_back(std::move(criterion));
  }
  if (order.criteria.empty() || order.criteria.back().by != By::key) order.criteria.emplace_back();
  return order;
}

std::vector<double> BucketOrder::values(const Level& children, std::uint32_t bucket) const {
  std::vector<double> found;
  for (const Criterion& criterion : criteria) {
    if (criterion.by != By::value) continue;
    const std::vector<std::string>& steps = criterion.path.steps;
    const Results* results = children.find(steps.front());
    for (std::size_t step = 1; step < steps.size() - (criterion.property.empty() ? 0 : 1); ++step) {
      results = results->buckets()->children.find(steps[step]);
    }
    const BucketResults* single = results->buckets();
    found.push_back(single != nullptr ? static_cast<double>(single->doc_counts[bucket])
                                      : results->value(bucket, criterion.property));
  }
  return found;
}

AggregationTable BucketOrder::combine(std::span<const RowMoves> parts, std::uint32_t size) const {
  AggregationTable tables;
  for (const Criterion& criterion : criteria) {
    if (criterion.target != nullptr)
      tables.children.push_back(criterion.target->combine({parts, tables.children.size(), size}));
  }
  return tables;
}

std::vector<std::vector<double>> BucketOrder::values(const AggregationTable& tables) const {
  std::vector<std::vector<double>> found;
  for (const Criterion& criterion : criteria) {
    if (criterion.target != nullptr)
      found.push_back(criterion.target->order_values(tables.children[found.size()], criterion.property));
  }
  return found;
}

bool BucketOrder::before(const Standing& a, const Standing& b) const {
  return before(
      a, b, [](const Standing& x, const Standing& y) { return x.key < y.key; },
      [](const Standing& x) { return x.doc_count; },
      [](const Standing& x, std::size_t value) { return x.values[value]; });
}

}  // namespace troupe::aggs
