#include "search/aggregations/terms/term_counter.hpp"

#include "index/segment/shared_ordinals.hpp"
#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/recording.hpp"
#include "search/aggregations/values/column_reader.hpp"

namespace troupe::aggs {
namespace {

/// Gives each term a bucket, which sub-aggregations can hang from. As long as all blocks are of one segment with many
/// terms, those are told apart by its own ordinals. If the blocks also have the owner 0, the ordinal itself can be the
/// bucket's number. That saves a look-up for each document but takes arrays as long as the dictionary, so the first
/// blocks wait until it is known that enough documents come.
class BucketCounter final : public TermCounter {
 public:
  BucketCounter(ShardScope& scope, KeySource& keys, std::span<const AggregationPtr> eager)
      : keys_(keys), index_(keys.code_count()), buckets_(scope, eager) {}

  void add(const Block& block) override {
    constexpr std::uint64_t ordinals_per_doc = 2;
    if (block.owner_limit() != 1 || (&block.segment() != segment_ && segment_ != nullptr)) use_index();
    if (&block.segment() != segment_) enter(block.segment());
    if (numbering_ == Numbering::by_index) return add_by_index(block);
    if (numbering_ == Numbering::by_ordinal) return add_by_ordinal(block);
    waiting_.add(block);
    if ((waiting_docs_ += block.size()) * ordinals_per_doc < own_.shared->size()) return;
    numbering_ = Numbering::by_ordinal;
    std::exchange(waiting_, {}).replay([&](const Block& waited) { add_by_ordinal(waited); });
  }

  void finish() override {
    if (numbering_ == Numbering::undecided) use_index();
    buckets_.finish();
  }

  std::uint64_t for_each_bucket(BucketId owner, const std::function<void(Owners)>& take) override {
    const bool by_ordinal = numbering_ == Numbering::by_ordinal;
    const Owners listed = index_.of_owner(owner);
    const std::size_t size = by_ordinal && owner == 0 ? own_.shared->size() : listed.size();
    std::array<BucketId, 2048> some;
    std::uint64_t docs = 0;
    for (std::size_t from = 0; from < size; from += some.size()) {
      if (from != 0) checkpoint();
      std::size_t held = 0;
      for (std::size_t i = from, to = std::min(size, from + some.size()); i < to; ++i) {
        const std::uint64_t count = buckets_.count(some[held] = by_ordinal ? i : listed[i]);
        docs += count;
        held += count != 0 ? 1 : 0;
      }
      take(std::span(some).first(held));
    }
    return docs;
  }

  TermTable excerpt(Owners buckets) const override {
    TermTable table;
    table.codes.reserve(buckets.size());
    table.counts.reserve(buckets.size());
    paced_for(buckets.size(), [&](std::size_t i) {
      table.codes.push_back(code_of(buckets[i]));
      table.counts.push_back(buckets_.count(buckets[i]));
    });
    return table;
  }

  TermTable take(const BoundFilter* filter, std::vector<BucketId>& buckets) override {
    buckets.reserve(index_.size());
    std::vector<std::uint32_t> ends;
    Pacer pacer;
    const std::function<void(Owners)> keep = [&](Owners some) {
      if (filter == nullptr) buckets.insert(buckets.end(), some.begin(), some.end());
      for (std::size_t i = 0; filter != nullptr && i < some.size(); ++i, pacer.tick()) {
        if (filter->accepts(code_of(some[i]))) buckets.push_back(some[i]);
      }
    };
    for (BucketId owner = 0; owner < std::max(index_.owner_limit(), 1U); ++owner, pacer.tick(4)) {
      for_each_bucket(owner, keep);
      ends.push_back(buckets.size());
    }
    TermTable table = excerpt(buckets);
    table.ends = std::move(ends);
    return table;
  }

  BucketId bucket(BucketId owner, Code code) override {
    if (!own_.shared) return index_.find(owner, code);
    const std::optional<std::uint32_t> ordinal = own_ordinal(*own_.shared, keys_, code);
    const bool by_ordinal = numbering_ == Numbering::by_ordinal && owner == 0;
    const BucketId found = !ordinal ? no_bucket : by_ordinal ? *ordinal : index_.find(owner, *ordinal);
    return buckets_.count(found) == 0 ? no_bucket : found;
  }

 private:
  enum class Numbering { undecided, by_ordinal, by_index };

  Code code_of(BucketId bucket) const {
    const Code code = numbering_ == Numbering::by_ordinal ? bucket : index_.code(bucket);
    return own_.shared ? (*own_.shared)[code] : code;
  }

  void add_by_index(const Block& block) {
    const Values<BucketId> found = index_.add(block, own_.shared ? read_own(block) : keys_.read(block));
    buckets_.add(block, found, index_.size());
  }

  void add_by_ordinal(const Block& block) {
    Values<BucketId> found{ordinals_.take(block.size())};
    if (!gather_one_each(*own_.column, block, found.values.data())) {
      const Values<Code> several = read_own(block);
      found = {ordinals_.take(several.size()), several.places};
      std::ranges::copy(several.values, found.values.begin());
    }
    buckets_.add(block, found, own_.shared->size());
  }

  /// The buckets that there are keep their numbers.
  void use_index() {
    if (numbering_ == Numbering::by_ordinal) {
      BucketIndex index(keys_.code_count());
      index.add_in_turn(own_.shared->size(), 1, [&](BucketId bucket) { return std::pair(0U, code_of(bucket)); });
      index_ = std::move(index);
      own_ = {};
    }
    if (std::exchange(numbering_, Numbering::by_index) == Numbering::undecided)
      std::exchange(waiting_, {}).replay([&](const Block& waited) { add_by_index(waited); });
  }

  void enter(const SegmentView& segment) {
    if (segment_ == nullptr) {
      const KeySource::Ordinals found = keys_.ordinals_in(segment);
      if (found.shared && found.shared->size() >= many_terms) own_ = found;
      if (own_.shared) index_ = BucketIndex(own_.shared->size());
      if (!own_.shared) numbering_ = Numbering::by_index;
    } else if (own_.shared) {
      BucketIndex index(keys_.code_count());
      index.add_in_turn(index_.size(), index_.owner_limit(),
                        [&](BucketId bucket) { return std::pair(index_.owner(bucket), code_of(bucket)); });
      index_ = std::move(index);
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
  ValueBuffer<BucketId> ordinals_;
  Numbering numbering_ = Numbering::undecided;
  Recording waiting_;
  std::uint64_t waiting_docs_ = 0;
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
