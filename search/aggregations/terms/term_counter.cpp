#include "search/aggregations/terms/term_counter.hpp"

#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// Gives each term a bucket, which sub-aggregations can hang from. As long as all blocks are of one segment with many
/// terms, those are told apart by its own ordinals.
class BucketCounter final : public TermCounter {
 public:
  BucketCounter(ShardScope& scope, KeySource& keys, std::span<const AggregationPtr> eager)
      : keys_(keys), index_(keys.code_count()), buckets_(scope, eager) {}

  void add(const Block& block) override {
    if (&block.segment() != segment_) enter(block.segment());
    const Values<BucketId> found = index_.add(block, own_.shared ? read_own(block) : keys_.read(block));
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
        if (filter->accepts(code_of(own[i]))) buckets.push_back(own[i]);
      }
      table.ends.push_back(buckets.size());
    }
    grow(table.codes, buckets.size());
    grow(table.counts, buckets.size());
    paced_for(buckets.size(), [&](std::size_t i) {
      table.codes[i] = code_of(buckets[i]);
      table.counts[i] = buckets_.count(buckets[i]);
    });
    return table;
  }

  BucketId bucket(BucketId owner, Code code) override {
    if (!own_.shared) return index_.find(owner, code);
    const std::optional<std::uint32_t> ordinal = own_ordinal(*own_.shared, keys_, code);
    return ordinal ? index_.find(owner, *ordinal) : no_bucket;
  }

 private:
  Code code_of(BucketId bucket) const {
    return own_.shared ? (*own_.shared)[index_.code(bucket)] : index_.code(bucket);
  }

  void enter(const SegmentView& segment) {
    if (segment_ == nullptr) {
      const KeySource::Ordinals found = keys_.ordinals_in(segment);
      if (found.shared && found.shared->size() >= many_terms) own_ = found;
      if (own_.shared) index_ = BucketIndex(own_.shared->size());
    } else if (own_.shared) {
      index_ = index_.recoded(keys_.code_count(), [&](BucketId bucket) { return code_of(bucket); });
      own_ = {};
    }
    segment_ = &segment;
  }

  Values<Code> read_own(const Block& block) {
    const Values<std::int64_t> ordinals = read_column(*own_.column, block, read_);
    return {{reinterpret_cast<Code*>(ordinals.values.data()), ordinals.size()}, ordinals.places};
  }

  KeySource& keys_;
  BucketIndex index_;
  Buckets buckets_;
  const SegmentView* segment_ = nullptr;
  /// Null unless the codes of the index are that segment's own ordinals.
  KeySource::Ordinals own_;
  ColumnValues read_;
};

}  // namespace

std::unique_ptr<TermCounter> make_term_counter(ShardScope& scope, KeySource& keys,
                                               std::span<const AggregationPtr> eager, std::uint32_t top_count) {
  constexpr std::uint64_t always_fits = 1 << 20;
  const std::uint64_t most_codes = keys.has_dictionary() ? UINT32_MAX : always_fits;
  const bool fits_array = keys.code_count() != 0 && keys.code_count() <= most_codes;
  if (fits_array && eager.empty() && !has_doc_counts(scope.shard.snapshot()))
    return make_tally_counter(keys, top_count);
  return std::make_unique<BucketCounter>(scope, keys, eager);
}

}  // namespace troupe::aggs
