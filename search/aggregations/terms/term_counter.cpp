#include "search/aggregations/terms/term_counter.hpp"

#include "search/aggregations/framework/buckets.hpp"

namespace troupe::aggs {
namespace {

/// Gives each term a bucket, which sub-aggregations can hang from.
class BucketCounter final : public TermCounter {
 public:
  BucketCounter(ShardScope& scope, KeySource& keys, std::span<const AggregationPtr> eager)
      : keys_(keys), index_(keys.code_count()), buckets_(scope, eager) {}

  void add(const Block& block) override {
    const Values<BucketId> found = index_.add(block, keys_.read(block));
    buckets_.add(block, found, index_.size());
  }

  void finish() override { buckets_.finish(); }

  TermTable take(const BoundFilter* filter, std::vector<BucketId>& buckets) override {
    TermTable table;
    buckets.reserve(index_.size());
    Pacer pacer;
    for (BucketId owner = 0; owner < index_.owner_limit(); ++owner, pacer.tick()) {
      const std::span<const BucketId> own = index_.of_owner(owner);
      if (filter == nullptr) buckets.insert(buckets.end(), own.begin(), own.end());
      for (std::size_t i = 0; filter != nullptr && i < own.size(); ++i, pacer.tick()) {
        if (filter->accepts(index_.code(own[i]))) buckets.push_back(own[i]);
      }
      table.ends.push_back(buckets.size());
    }
    grow(table.codes, buckets.size());
    grow(table.counts, buckets.size());
    paced_for(buckets.size(), [&](std::size_t i) {
      table.codes[i] = index_.code(buckets[i]);
      table.counts[i] = buckets_.count(buckets[i]);
    });
    return table;
  }

  BucketId bucket(BucketId owner, Code code) override { return index_.find(owner, code); }

 private:
  KeySource& keys_;
  BucketIndex index_;
  Buckets buckets_;
};

}  // namespace

std::unique_ptr<TermCounter> make_term_counter(ShardScope& scope, KeySource& keys,
                                               std::span<const AggregationPtr> eager) {
  constexpr std::uint64_t always_fits = 1 << 20;
  const std::uint64_t most_codes = keys.has_dictionary() ? UINT32_MAX : always_fits;
  const bool fits_array = keys.code_count() != 0 && keys.code_count() <= most_codes;
  if (fits_array && eager.empty() && !has_doc_counts(scope.shard.snapshot())) return make_tally_counter(keys);
  return std::make_unique<BucketCounter>(scope, keys, eager);
}

}  // namespace troupe::aggs
