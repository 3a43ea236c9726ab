#include "search/aggregations/terms/term_counter.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/recording.hpp"

namespace troupe::aggs {
namespace {

/// Sorts numbers below `limit`, 11 bits at a time.
void radix_sort(std::vector<std::uint32_t>& numbers, std::uint32_t limit) {
  if (numbers.size() < 256) return std::sort(numbers.begin(), numbers.end());
  constexpr unsigned most_bits = 11;
  const unsigned width = std::bit_width(limit);
  const unsigned passes = (width + most_bits - 1) / most_bits;
  const unsigned bits = (width + passes - 1) / passes;
  const std::uint32_t mask = (1U << bits) - 1;
  std::vector<std::uint32_t> other(numbers.size());
  for (unsigned shift = 0; shift < width; shift += bits) {
    std::array<std::uint32_t, 1U << most_bits> starts{};
    const std::uint32_t* const from = numbers.data();
    std::uint32_t* const to = other.data();
    paced_for(numbers.size(), [&starts, from, shift, mask](std::size_t i) { ++starts[from[i] >> shift & mask]; });
    std::uint32_t start = 0;
    for (std::uint32_t digit = 0; digit <= mask; ++digit) start += std::exchange(starts[digit], start);
    paced_for(numbers.size(),
              [&starts, from, to, shift, mask](std::size_t i) { to[starts[from[i] >> shift & mask]++] = from[i]; });
    numbers.swap(other);
  }
}

/// For plain counts of a bounded number of codes. An owner's codes are merely listed while they are few, and sorted at
/// the end: a request that matches little pays nothing for the size of the dictionary. Past that, they index an array.
class ArrayCounter final : public TermCounter {
 public:
  explicit ArrayCounter(KeySource& keys) : keys_(keys), code_count_(keys.code_count()) {}

  void add(const Block& block) override {
    grow(tallies_, block.owner_limit());
    BlockArray<std::uint32_t> room;
    const auto [values, map] = keys_.read_narrow(block, room.data());
    if (values == nullptr) {
      const Values<Code> codes = keys_.read(block);
      if (block.owners() == nullptr)
        return add_all(block.owner(), codes.size(), [&](auto i) { return codes.values[i]; });
      for (std::size_t i = 0; i < codes.size(); ++i) add_one(block.owners()[codes.place(i)], codes.values[i]);
    } else if (block.owners() != nullptr) {
      for (std::uint32_t i = 0; i < block.size(); ++i)
        add_one(block.owners()[i], map == nullptr ? values[i] : map[values[i]]);
    } else if (map == nullptr) {
      add_all(block.owner(), block.size(), [values = values](std::size_t i) { return values[i]; });
    } else {
      add_all(block.owner(), block.size(), [values = values, map = map](std::size_t i) { return map[values[i]]; });
    }
  }

  TermRow take(BucketId owner) override {
    TermRow row;
    if (owner >= tallies_.size()) return row;
    Tally& tally = tallies_[owner];
    row.doc_count = tally.total;
    if (tally.dense) {
      row.tallies = std::move(tally.cells);
      return row;
    }
    std::vector<std::uint32_t>& listed = tally.cells;
    if (listed.empty()) return row;
    radix_sort(listed, code_count_);
    grow(row.codes, listed.size());
    grow(row.counts, listed.size());
    std::size_t last = 0;
    std::uint32_t previous = listed.front();
    paced_for(listed.size(), [&, codes = row.codes.data(), counts = row.counts.data()](std::size_t i) {
      last += static_cast<std::size_t>(std::exchange(previous, listed[i]) != listed[i]);
      codes[last] = previous;
      ++counts[last];
    });
    row.codes.resize(last + 1);
    row.counts.resize(last + 1);
    release(listed);
    return row;
  }

 private:
  struct Tally {
    /// Counts by code if `dense`, otherwise codes.
    std::vector<std::uint32_t> cells;
    std::uint64_t total = 0;
    bool dense = false;
  };

  /// Sorting a listed code costs about as much as clearing and scanning this many cells.
  static constexpr std::uint32_t cells_per_listed_code = 32;

  Tally& prepare(BucketId owner, std::size_t more) {
    Tally& tally = tallies_[owner];
    if (!tally.dense && (tally.total + more) * cells_per_listed_code >= code_count_) {
      std::vector<std::uint32_t> counts(code_count_);
      for (const std::uint32_t code : tally.cells) ++counts[code];
      tally.cells = std::move(counts);
      tally.dense = true;
    }
    if (!tally.dense) grow(tally.cells, tally.total + more);
    tally.total += more;
    return tally;
  }

  void add_one(BucketId owner, std::uint32_t code) {
    add_all(owner, 1, [code](std::size_t) { return code; });
  }

  template <class CodeAt>
  void add_all(BucketId owner, std::size_t count, CodeAt code_at) {
    Tally& tally = prepare(owner, count);
    if (tally.dense) return scatter(tally.cells, count, code_at, [](std::uint32_t& cell, std::size_t) { ++cell; });
    std::uint32_t* const listed = tally.cells.data() + tally.total - count;
    for (std::size_t i = 0; i < count; ++i) listed[i] = code_at(i);
  }

  KeySource& keys_;
  std::uint32_t code_count_;
  std::vector<Tally> tallies_;
};

/// Gives each term a bucket, which sub-aggregations can hang from. With a single owner, the code itself can be the
/// bucket's number. That saves a look-up for each document but takes arrays as long as the dictionary, so the first
/// blocks wait until it is known that enough documents come.
class BucketCounter final : public TermCounter {
 public:
  BucketCounter(ShardScope& scope, KeySource& keys, std::span<const AggregationPtr> eager, bool may_use_codes)
      : keys_(keys),
        index_(keys.code_count()),
        buckets_(scope, eager),
        numbering_(may_use_codes ? Numbering::undecided : Numbering::by_index) {}

  void add(const Block& block) override {
    constexpr std::uint64_t codes_per_doc = 16;
    if (numbering_ == Numbering::by_code) return add_by_code(block);
    if (numbering_ == Numbering::by_index) return add_by_index(block);
    waiting_.add(block);
    if ((waiting_docs_ += block.size()) * codes_per_doc < keys_.code_count()) return;
    numbering_ = Numbering::by_code;
    waiting_.replay([&](const Block& waited) { add_by_code(waited); });
  }

  void finish() override {
    if (numbering_ == Numbering::undecided) waiting_.replay([&](const Block& waited) { add_by_index(waited); });
    buckets_.finish();
  }

  TermRow take(BucketId owner) override {
    return numbering_ == Numbering::by_code && owner == 0 ? dense_row() : listed_row(owner);
  }

 private:
  enum class Numbering { undecided, by_index, by_code };

  void add_by_index(const Block& block) {
    const Values<BucketId> found = index_.add(block, keys_.read(block));
    buckets_.add(block, found, index_.size());
  }

  void add_by_code(const Block& block) {
    grow(codes_, std::tuple_size_v<BlockArray<BucketId>>);
    const auto [values, map] = keys_.read_narrow(block, codes_.data());
    Values<BucketId> found{{codes_.data(), block.size()}};
    if (values == nullptr) {
      const Values<Code> codes = keys_.read(block);
      grow(codes_, codes.size());
      std::ranges::copy(codes.values, codes_.begin());
      found = {{codes_.data(), codes.size()}, codes.places};
    } else if (map != nullptr) {
      for (BucketId& code : found.values) code = map[code];
    }
    buckets_.add(block, found, keys_.code_count());
  }

  TermRow dense_row() {
    TermRow row;
    grow(row.tallies, keys_.code_count());
    grow(row.buckets, keys_.code_count());
    std::iota(row.buckets.begin(), row.buckets.end(), 0);
    std::uint64_t total = 0;
    paced_for(row.tallies.size(), [&](BucketId code) { total += row.tallies[code] = buckets_.count(code); });
    row.doc_count = total;
    return row;
  }

  TermRow listed_row(BucketId owner) {
    const std::span<const BucketId> sorted = index_.sorted(owner);
    TermRow row;
    grow(row.codes, sorted.size());
    grow(row.counts, sorted.size());
    row.buckets.assign(sorted.begin(), sorted.end());
    paced_for(sorted.size(), [&](std::size_t i) {
      row.codes[i] = index_.code(sorted[i]);
      row.counts[i] = buckets_.count(sorted[i]);
      row.doc_count += row.counts[i];
    });
    return row;
  }

  KeySource& keys_;
  BucketIndex index_;
  Buckets buckets_;
  Numbering numbering_;
  Recording waiting_;
  std::uint64_t waiting_docs_ = 0;
  std::vector<BucketId> codes_;
};

}  // namespace

std::unique_ptr<TermCounter> make_term_counter(ShardScope& scope, KeySource& keys,
                                               std::span<const AggregationPtr> eager, bool one_owner) {
  const bool weighted = has_doc_counts(scope.shard.snapshot());
  constexpr std::uint64_t always_fits = 1 << 20;
  const std::uint64_t most_codes = keys.has_dictionary() ? UINT32_MAX : always_fits;
  const bool fits_array = !weighted && keys.code_count() != 0 && keys.code_count() <= most_codes;
  if (fits_array && eager.empty()) return std::make_unique<ArrayCounter>(keys);
  return std::make_unique<BucketCounter>(scope, keys, eager, fits_array && one_owner);
}

}  // namespace troupe::aggs
