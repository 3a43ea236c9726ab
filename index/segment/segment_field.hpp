#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "index/codec/column.hpp"
#include "index/codec/lazy.hpp"
#include "index/codec/postings.hpp"
#include "index/codec/term_dictionary.hpp"
#include "index/segment/derived_structures.hpp"
#include "index/segment/document.hpp"

namespace troupe {

struct FieldLayout;

/// Counts for scoring, deleted documents included.
struct FieldStatistics {
  /// Documents with at least one term.
  std::uint64_t doc_count = 0;
  std::uint64_t sum_doc_freq = 0;
  std::uint64_t sum_total_freq = 0;
  TROUPE_FIELDS(doc_count, sum_doc_freq, sum_total_freq)
};

/// One field of one segment. It lives as long as the segment; thread-safe.
class SegmentField {
 public:
  SegmentField(const char* section, const FieldLayout& layout, DocId doc_count,
               PostingsCodec codec = PostingsCodec::split128);
  SegmentField(const SegmentField&) = delete;
  SegmentField& operator=(const SegmentField&) = delete;
  ~SegmentField();

  FieldEncoder::Kind kind() const { return kind_; }
  /// The documents that have the field.
  const Presence& presence() const { return presence_; }

  /// Empty for a number.
  const TermDictionary& terms() const { return terms_; }
  Postings postings(const TermInfo& term) const { return {postings_, term}; }
  PostingsDetail detail() const { return postings_.detail; }
  const FieldStatistics& statistics() const { return statistics_; }
  /// A byte for each document of the segment (see `encode_norm`); null if the field keeps none.
  const std::uint8_t* norms() const { return norms_; }

  /// Numbers, or ordinals of `terms()`. A text field stores none: the first call builds its column in memory from the
  /// postings, which is OpenSearch's `fielddata`.
  const Column& column() const { return kind_ == FieldEncoder::Kind::text ? uninverted() : column_; }
  /// The memory that this holds for `fielddata`.
  std::size_t fielddata_bytes() const;
  /// `hash_bytes` of each term, by ordinal. The first call computes them, in slices.
  std::span<const std::uint64_t> term_hashes() const;
  /// A structure over the terms, or null: see `DerivedStructures`.
  template <class T>
  const T* derived() const {
    return derived_.get<T>(terms_);
  }
  /// What the field takes in the segment's file.
  std::uint64_t size_bytes() const { return size_bytes_; }

 private:
  struct Uninverted;
  const Column& uninverted() const;
  std::unique_ptr<Uninverted> uninvert() const;

  Postings::Field postings_;
  std::uint64_t size_bytes_;
  FieldEncoder::Kind kind_;
  FieldStatistics statistics_;
  Presence presence_;
  TermDictionary terms_;
  const std::uint8_t* norms_ = nullptr;
  Column column_;
  Lazy<std::unique_ptr<Uninverted>> uninverted_;
  Lazy<std::vector<std::uint64_t>> term_hashes_;
  DerivedStructures derived_;
};

}  // namespace troupe
