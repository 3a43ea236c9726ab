#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "base/bitset.hpp"

namespace troupe {

/// A document's number within its segment.
using DocId = std::uint32_t;
constexpr DocId no_more_docs = UINT32_MAX;

/// A set of documents among 4,096 consecutive ones: the unit in which queries match and aggregations collect.
/// Windows that are combined have the same base.
struct DocWindow {
  static constexpr DocId size = 4096;
  static constexpr std::uint32_t word_count = size / 64;

  /// The empty window that covers `doc`.
  explicit DocWindow(DocId doc = 0) : base(base_of(doc)) {}
  static constexpr DocId base_of(DocId doc) { return doc & ~(size - 1); }
  /// The window of `docs`, which are not empty and lie in one.
  static DocWindow of(std::span<const DocId> docs) {
    DocWindow window(docs.front());
    for (const DocId doc : docs) window.set(doc);
    return window;
  }

  DocId end() const { return base + size; }
  bool test(DocId doc) const { return ((words[doc % size / 64] >> (doc % 64)) & 1) != 0; }
  void set(DocId doc) { words[doc % size / 64] |= 1ULL << (doc % 64); }
  void reset(DocId doc) { words[doc % size / 64] &= ~(1ULL << (doc % 64)); }
  void clear() { words.fill(0); }
  /// Adds those of the documents [from, to) that lie in the window.
  void fill(DocId from, DocId to);

  bool none() const;
  std::uint32_t count() const;
  /// The first document at or after `from`, which is no less than `base`; `end()` if there is none.
  DocId next(DocId from) const;
  /// Writes the documents in order and returns their number.
  std::uint32_t to_docs(struct DocBuffer& out) const;

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::uint32_t w = 0; w < word_count; ++w) for_each_bit(words[w], base + w * 64, visit);
  }

  /// Removes the documents for which `keep` is false.
  template <class Predicate>
  void keep_if(Predicate&& keep) {
    for_each([&](DocId doc) {
      if (!keep(doc)) reset(doc);
    });
  }

  void intersect(const DocWindow& other);
  void unite(const DocWindow& other) { unite(other.words.data()); }
  /// With as many words as a window has.
  void unite(const std::uint64_t* other);
  void subtract(const DocWindow& other);
  /// Intersects with the words of a bitset over the whole segment.
  void intersect(std::span<const std::uint64_t> segment_words);
  /// Adds these documents to a bitset over the whole segment.
  void add_to(Bitset& segment_bits) const;

  bool operator==(const DocWindow&) const = default;

  std::array<std::uint64_t, word_count> words{};
  DocId base;
};

/// Room for a window's documents, and for the vector stores that overshoot them. Not initialised.
struct DocBuffer : std::array<DocId, DocWindow::size + 64> {};

}  // namespace troupe
