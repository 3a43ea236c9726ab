#include "index/codec/presence.hpp"

#include <algorithm>

#include "base/bytes.hpp"

namespace troupe {

Presence::Presence(const char* data, DocId doc_count, DocId present) : doc_count_(doc_count), count_(present) {
  if (all()) return;
  words_ = reinterpret_cast<const std::uint64_t*>(data);
  ranks_ = reinterpret_cast<const std::uint32_t*>(words_ + (doc_count + 63) / 64);
}

void Presence::select(std::span<std::uint32_t> ranks) const {
  if (all()) return;
  const std::uint32_t* const end = ranks_ + (doc_count_ + 63) / 64;
  const std::uint32_t* at = ranks_;
  for (std::uint32_t& rank : ranks) {
    // Gallop: most moves are short.
    std::ptrdiff_t step = 1;
    for (; step < end - at && at[step] <= rank; step *= 2) at += step;
    at = std::upper_bound(at, at + std::min(step, end - at), rank) - 1;
    std::uint64_t word = words_[at - ranks_];
    for (std::uint32_t before = *at; before < rank; ++before) word &= word - 1;
    rank = (at - ranks_) * 64 + std::countr_zero(word);
  }
}

std::string Presence::encode(const Bitset& docs) {
  if (docs.count() == docs.size()) return {};
  std::string out(reinterpret_cast<const char*>(docs.words().data()), docs.words().size_bytes());
  std::uint32_t rank = 0;
  for (const std::uint64_t word : docs.words()) {
    append_fixed(out, rank);
    rank += std::popcount(word);
  }
  return out;
}

}  // namespace troupe
