#include "search/aggregations/buckets/single_bucket.hpp"

#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {

AggregationTable SlotCollector::build_for_order(Owners owners) {
  AggregationTable table{.numbers = std::vector<double>(owners.size())};
  paced_for(owners.size(), [&](std::size_t i) { table.numbers[i] = static_cast<double>(buckets_.count(owners[i])); });
  return table;
}

ResultsPtr SingleBucket::reduce(Reduction& reduction, const Rows& rows) const {
  auto results =
      std::make_unique<BucketResults>(type == "diversified_sampler" ? "sampler" : type, BucketResults::Layout::single);
  reduction.reduce_slots(*this, rows, 1, *results);
  return results;
}

bool SingleBucket::has_property(std::string_view property) const {
  return property.empty() || property == "doc_count" || property == "_count";
}

}  // namespace troupe::aggs
