#include "index/codec/doc_window.hpp"

#include <functional>

#include "index/codec/bit_packing.hpp"

namespace troupe {
namespace {

/// With pointers that cannot overlap, the compiler vectorises the loop.
template <class Operation>
void combine(std::uint64_t* __restrict words, const std::uint64_t* __restrict other, Operation operation) {
#pragma GCC unroll 8
  for (std::uint32_t w = 0; w < DocWindow::word_count; ++w) words[w] = operation(words[w], other[w]);
}

}  // namespace

void DocWindow::fill(DocId from, DocId to) {
  if (std::max(from, base) >= std::min(to, end())) return;
  const DocId first = std::max(from, base) - base;
  const DocId last = std::min(to, end()) - base - 1;
  const std::uint64_t head = ~low_bits(first % 64);
  const std::uint64_t tail = ~0ULL >> (63 - last % 64);
  if (first / 64 == last / 64) {
    words[first / 64] |= head & tail;
    return;
  }
  words[first / 64] |= head;
  std::fill(words.begin() + first / 64 + 1, words.begin() + last / 64, ~0ULL);
  words[last / 64] |= tail;
}

bool DocWindow::none() const {
  for (std::uint32_t first = 0; first < word_count; first += 16) {
    std::uint64_t any = 0;
#pragma GCC unroll 16
    for (std::uint32_t w = first; w < first + 16; ++w) any |= words[w];
    if (any != 0) return false;
  }
  return true;
}

std::uint32_t DocWindow::count() const {
  std::uint32_t count = 0;
#pragma GCC unroll 8
  for (const std::uint64_t word : words) count += std::popcount(word);
  return count;
}

DocId DocWindow::next(DocId from) const {
  DocId w = (from - base) / 64;
  if (w >= word_count) return end();
  std::uint64_t word = words[w] & ~low_bits(from % 64);
  while (word == 0) {
    if (++w == word_count) return end();
    word = words[w];
  }
  return base + w * 64 + std::countr_zero(word);
}

std::uint32_t DocWindow::to_docs(DocBuffer& out) const { return expand_bits(words, base, out.data()); }

void DocWindow::intersect(const DocWindow& other) {
  combine(words.data(), other.words.data(), [](std::uint64_t a, std::uint64_t b) { return a & b; });
}

void DocWindow::unite(const std::uint64_t* other) {
  combine(words.data(), other, [](std::uint64_t a, std::uint64_t b) { return a | b; });
}

void DocWindow::subtract(const DocWindow& other) {
  combine(words.data(), other.words.data(), [](std::uint64_t a, std::uint64_t b) { return a & ~b; });
}

void DocWindow::intersect(std::span<const std::uint64_t> segment_words) {
  const auto rest = segment_words.subspan(std::min<std::size_t>(base / 64, segment_words.size()));
  if (rest.size() >= word_count) return combine(words.data(), rest.data(), std::bit_and());
  for (std::size_t w = 0; w < word_count; ++w) words[w] &= w < rest.size() ? rest[w] : 0;
}

void DocWindow::add_to(Bitset& segment_bits) const {
  const auto rest = segment_bits.words().subspan(base / 64);
  for (std::size_t w = 0; w < std::min<std::size_t>(rest.size(), word_count); ++w) rest[w] |= words[w];
}

}  // namespace troupe
