#include "search/aggregations/terms/term_plan.hpp"

#include <algorithm>
#include <limits>

namespace troupe::aggs {

void TermPlan::take_thresholds(Definition& definition) {
  const auto take = [&](std::string_view key, std::string_view java_name, std::int64_t least, auto& value) {
    const std::optional<std::int64_t> given = definition.fields.take_long(key);
    if (!given) return;
    if (*given < least || *given > INT32_MAX) {
      throw content_error("[{}] failed to parse field [{}]", definition.type, key)
          .caused_by(illegal_argument("[{}] must be greater than {}0 and fit 32 bits. Found [{}] in [{}]", java_name,
                                      least == 0 ? "or equal to " : "", *given, definition.name));
    }
    value = *given;
  };
  take("size", "size", 1, size);
  take("shard_size", "shardSize", 1, shard_size);
  take("min_doc_count", "minDocCount", 0, min_doc_count);
  // A shard that kept terms back would make the counts wrong.
  std::uint64_t shard_min_doc_count = 0;
  take("shard_min_doc_count", "shardMinDocCount", 0, shard_min_doc_count);
  definition.needs.every_shard |= min_doc_count == 0;
}

Weighing TermPlan::weighing() const {
  using By = BucketOrder::Criterion::By;
  const auto is_value = [](const BucketOrder::Criterion& criterion) { return criterion.by == By::value; };
  const BucketOrder::Criterion& first = order.criteria.front();
  if (exhaustive || filters_counts() || std::any_of(order.criteria.begin() + 1, order.criteria.end(), is_value)) {
    return Weighing::none;
  }
  if (is_value(first)) return first.target->weighing(first.property, first.descending);
  return first.by == By::count && first.descending ? Weighing::sum : Weighing::none;
}

TermPlan::WeightRange TermPlan::bounding_weights() const {
  if (weighing() == Weighing::sum) return {0, std::numeric_limits<double>::max()};
  return {-INFINITY, INFINITY};
}

// With twice as many leaders as winners, skewed data mostly proves the winners in the first round.
std::uint32_t TermPlan::leader_count(std::uint32_t shard_count) const {
  if (shard_count == 1) return size;
  const std::uint64_t usual = 2 * std::uint64_t{size} + 10;
  return std::min<std::uint64_t>(shard_size == 0 ? usual : std::clamp<std::uint64_t>(shard_size, size, 4 * usual),
                                 INT32_MAX);
}

std::uint32_t TermPlan::page_size(std::size_t rows) const {
  constexpr std::size_t terms_per_reply = 8192;
  constexpr std::size_t fewest = 16;
  if (first_keys_win()) return std::min<std::size_t>(size, terms_per_reply);
  return std::max(fewest, terms_per_reply / std::max<std::size_t>(rows, 1));
}

}  // namespace troupe::aggs
