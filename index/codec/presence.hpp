#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "base/bitset.hpp"
#include "index/codec/doc_window.hpp"

namespace troupe {

/// The documents of a segment that have a field: a bitset, with the count of set bits before each word.
/// A view of mapped memory; it takes no space where all documents have the field.
class Presence {
 public:
  Presence() = default;
  /// `data` is what `encode` returned, on an 8-byte boundary.
  Presence(const char* data, DocId doc_count, DocId present);
  static std::string encode(const Bitset& docs);

  bool all() const { return count_ == doc_count_; }
  DocId count() const { return count_; }
  DocId doc_count() const { return doc_count_; }
  bool test(DocId doc) const { return all() || ((words_[doc / 64] >> (doc % 64)) & 1) != 0; }

  /// How many documents before `doc` have the field.
  std::uint32_t rank(DocId doc) const {
    if (doc >= doc_count_) return count_;
    return all() ? doc : ranks_[doc / 64] + std::popcount(words_[doc / 64] & low_bits(doc % 64));
  }

  /// Replaces ranks, which ascend, with the documents that have them.
  void select(std::span<std::uint32_t> ranks) const;
  /// The bits of the 64 documents from `first` on, which is a multiple of 64. Only unless `all()`.
  std::uint64_t word(DocId first) const { return words_[first / 64]; }

  /// Keeps the documents that have the field.
  void keep(DocWindow& docs) const {
    if (!all()) docs.intersect({words_, (doc_count_ + 63) / 64});
  }

 private:
  const std::uint64_t* words_ = nullptr;
  const std::uint32_t* ranks_ = nullptr;
  DocId doc_count_ = 0;
  DocId count_ = 0;
};

}  // namespace troupe
