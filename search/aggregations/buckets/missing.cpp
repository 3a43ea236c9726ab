#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/values/value_counter.hpp"

namespace troupe::aggs {
namespace {

class MissingCollector final : public SlotCollector {
 public:
  MissingCollector(const Aggregation& aggregation, BoundValues values)
      : SlotCollector(values.scope, aggregation), counter_(std::move(values)) {}

  void collect(const Block& block) override {
    if (const std::optional<DocWindow> holders = counter_.holders(block)) {
      DocWindow missing = block.window();
      missing.subtract(*holders);
      return buckets_.add(block, missing);
    }
    const std::span<const std::uint32_t> counts = counter_.count(block);
    if (counts.empty()) return;
    DocWindow missing(block.docs().front());
    for (std::uint32_t place = 0; place < counts.size(); ++place) {
      if (counts[place] == 0) missing.set(block.docs()[place]);
    }
    buckets_.add(block, missing);
  }

 private:
  ValueCounter counter_;
};

class Missing final : public SingleBucket {
 public:
  explicit Missing(Definition& definition)
      : SingleBucket(definition), values_(ValueSpec::parse(definition, any_values, string_values)) {}

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<MissingCollector>(*this, BoundValues(scope, *this, values_));
  }

 private:
  ValueSpec values_;
};

}  // namespace

AggregationPtr make_missing(Definition& definition) { return make_aggregation<Missing>(definition); }

}  // namespace troupe::aggs
