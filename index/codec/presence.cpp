#include "index/codec/presence.hpp"

#include <algorithm>

#include "base/bytes.hpp"
#include "index/codec/bit_indexes.hpp"

namespace troupe {
namespace {

/// The index of the set bit that has `before` set bits below it.
unsigned select_bit(std::uint64_t word, unsigned before) {
  unsigned first = 0;
#pragma GCC unroll 3
  for (unsigned width = 32; width >= 8; width /= 2) {
    const unsigned lower = std::popcount(word >> first & low_bits(width));
    const unsigned past = -static_cast<unsigned>(lower <= before);
    first += width & past;
    before -= lower & past;
  }
  return first + bit_indexes[word >> first & 0xFF][before];
}

}  // namespace

Presence::Presence(const char* data, DocId doc_count, DocId present) : doc_count_(doc_count), count_(present) {
  if (all()) return;
  words_ = reinterpret_cast<const std::uint64_t*>(data);
  ranks_ = reinterpret_cast<const std::uint32_t*>(words_ + (doc_count + 63) / 64);
}

void Presence::select(std::span<std::uint32_t> ranks) const {
  if (all()) return;
  constexpr std::ptrdiff_t near = 8;
  const std::uint32_t* const end = ranks_ + (doc_count_ + 63) / 64;
  const std::uint32_t* at = ranks_;
  for (std::uint32_t& rank : ranks) {
    if (end - at > near && at[near] > rank) {
      // Most moves are short, and counting has no branch to mispredict.
      std::uint32_t passed = 0;
      for (std::ptrdiff_t step = 0; step < near; ++step) passed += at[step] <= rank ? 1 : 0;
      at += passed - 1;
    } else {
      at = std::upper_bound(at, end, rank) - 1;
    }
    rank = (at - ranks_) * 64 + select_bit(words_[at - ranks_], rank - *at);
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
