#include "index/codec/column.hpp"

#include <algorithm>
#include <numeric>

namespace troupe {
namespace {

constexpr std::uint32_t block_size = PackedValues::block_size;
constexpr std::uint32_t block_words = block_size / 64;

/// Puts the low bits of `bits`, in order, in the places of those of `mask`. Some processors have an instruction for it
/// that is slower than this.
std::uint64_t deposit_bits(std::uint64_t bits, std::uint64_t mask) {
  const std::uint64_t used = mask == 0 ? 0 : ~0ULL >> (64 - std::popcount(mask));
  if ((bits & used) == used) return mask;
  std::uint64_t deposited = 0;
  for (bits &= used; bits != 0; bits >>= 1, mask &= mask - 1) deposited |= mask & -mask & -(bits & 1);
  return deposited;
}

/// Replaces the ranks of documents with the indexes of all their values, and repeats their places to match.
void expand_ranks(const PackedValues& starts, std::vector<std::uint32_t>& ranks, std::vector<std::uint32_t>& places) {
  const std::size_t count = ranks.size();
  std::vector<std::uint32_t> ends(2 * count);
  std::uint32_t* const begins = ends.data() + count;
  starts.gather(ranks, begins);
  for (std::uint32_t& rank : ranks) ++rank;
  starts.gather(ranks, ends.data());
  std::size_t total = 0;
  for (std::size_t i = 0; i < count; ++i) total += ends[i] - begins[i];

  // Four at a time whether they are there or not: a mispredicted branch costs more than the spare stores.
  constexpr std::uint32_t step = 4;
  std::vector<std::uint32_t> repeated(total + step);
  ranks.resize(total + step);
  for (std::size_t i = 0, size = 0; i < count; size += ends[i] - begins[i], ++i) {
    for (std::uint32_t done = 0; done < ends[i] - begins[i]; done += step) {
      std::iota(&ranks[size + done], &ranks[size + done] + step, begins[i] + done);
      std::fill_n(&repeated[size + done], step, places[i]);
    }
  }
  ranks.resize(total);
  repeated.resize(total);
  places = std::move(repeated);
}

}  // namespace

Column::Column(const Presence& presence, const PackedValues& starts, const PackedValues& values,
               const NumberIndex& index)
    : presence_(presence), starts_(starts), values_(values), index_(index) {}

std::uint32_t Column::first_index(DocId doc) const {
  const std::uint32_t rank = presence_.rank(doc);
  return multi_valued() ? start(rank) : rank;
}

void Column::to_docs(std::span<std::uint32_t> indexes) const {
  if (multi_valued()) {
    for (std::uint32_t& index : indexes) index = starts_.lower_bound(std::int64_t{index} + 1) - 1;
  }
  presence_.select(indexes);
}

ValueBounds Column::bounds(DocId from, DocId to) const { return values_.bounds(first_index(from), first_index(to)); }

void Column::read(std::span<const DocId> docs, ColumnValues& out) const {
  if (dense()) {
    out.places.resize(docs.size());
    std::iota(out.places.begin(), out.places.end(), 0);
    out.values.resize(docs.size());
    return values_.gather(docs, out.values.data());
  }
  // First the indexes of the values, so that they too are decoded a block at a time.
  std::vector<std::uint32_t> indexes(docs.size());
  out.places.resize(docs.size());
  std::size_t size = 0;
  for (std::uint32_t place = 0; place < docs.size(); ++place) {
    indexes[size] = presence_.rank(docs[place]);
    out.places[size] = place;
    size += presence_.test(docs[place]) ? 1 : 0;
  }
  indexes.resize(size);
  out.places.resize(size);
  if (multi_valued()) expand_ranks(starts_, indexes, out.places);
  out.values.resize(indexes.size());
  values_.gather(indexes, out.values.data());
}

std::uint32_t Column::keep_range(ValueBounds range, DocWindow& docs) const {
  presence_.keep(docs);
  if (!presence_.all() && !multi_valued()) return keep_sparse_range(range, docs);
  DocWindow undecided(docs.base);
  std::uint32_t decided = 0;
  for (DocId from = docs.base; from < std::min(docs.end(), presence_.doc_count()); from += block_size) {
    std::uint64_t* const words = &docs.words[(from - docs.base) / 64];
    if (std::all_of(words, words + block_words, [](std::uint64_t word) { return word == 0; })) continue;
    if (dense()) {
      decided += values_.keep_range(from / block_size, range, words) ? 1 : 0;
      continue;
    }
    const ValueBounds held = bounds(from, from + block_size);
    decided += range.contains(held) || !range.overlaps(held) ? 1 : 0;
    if (range.contains(held)) continue;
    if (range.overlaps(held)) std::copy_n(words, block_words, &undecided.words[(from - docs.base) / 64]);
    std::fill_n(words, block_words, 0);
  }
  if (dense()) return decided;
  keep_values(undecided, [&](std::int64_t value) { return range.contains(value); });
  docs.unite(undecided);
  return decided;
}

std::uint32_t Column::keep_sparse_range(ValueBounds range, DocWindow& docs) const {
  const std::uint32_t first = presence_.rank(docs.base);
  const std::uint32_t end = presence_.rank(docs.end());
  if (first == end) return 0;
  // Reading one document's value costs about as much as comparing this many together.
  if (docs.count() * (values_.is_narrow() ? 8 : 2) < end - first) {
    // Without a branch on the value, so that the loads of one document overlap those of the next.
    const auto offset = [&](std::int64_t value) { return sortable_unsigned(value) - sortable_unsigned(range.min); };
    if (range.empty()) docs.clear();
    DocBuffer list;
    for (const DocId doc : std::span(list).first(docs.to_docs(list))) {
      const bool outside = offset(values_[presence_.rank(doc)]) > offset(range.max);
      docs.words[doc % DocWindow::size / 64] &= ~(std::uint64_t{outside} << (doc % 64));
    }
    return 0;
  }
  // A bit for each value of the blocks that the window touches.
  std::array<std::uint64_t, DocWindow::word_count + block_words + 1> inside;
  inside.fill(~0ULL);
  const std::uint32_t first_block = first / block_size;
  std::uint32_t decided = 0;
  for (std::uint32_t block = first_block; block * std::uint64_t{block_size} < end; ++block) {
    decided += values_.keep_range(block, range, &inside[(block - first_block) * block_words]) ? 1 : 0;
  }
  for (std::uint32_t w = 0; w < DocWindow::word_count; ++w) {
    if (docs.words[w] == 0) continue;
    const std::uint32_t at = presence_.rank(docs.base + w * 64) - first_block * block_size;
    const std::uint64_t bits = inside[at / 64] >> (at % 64) | inside[at / 64 + 1] << (63 - at % 64) << 1;
    docs.words[w] &= deposit_bits(bits, presence_.word(docs.base + w * 64));
  }
  return decided;
}

}  // namespace troupe
