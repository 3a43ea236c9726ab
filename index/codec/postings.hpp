#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "index/codec/doc_window.hpp"
#include "index/codec/impacts.hpp"
#include "index/codec/postings_format.hpp"
#include "index/codec/term_dictionary.hpp"

namespace troupe {

/// Reads the documents that hold one term, deleted ones included. Any call may name any document: moving forward a
/// little is cheapest, and moving elsewhere costs a search of the skip data. A view of mapped memory, for one thread.
class Postings {
 public:
  /// What the terms of one field have in common.
  struct Field {
    const char* section;
    DocId doc_count;
    PostingsDetail detail;
    PostingsCodec codec = PostingsCodec::split128;
  };

  /// A document's positions as bits, counted modulo 64.
  struct Folded {
    std::uint64_t bits;
    std::uint32_t last;
    /// Zero, with the others, if the document lacks the term.
    std::uint32_t freq;
  };

  Postings(const Field& field, const TermInfo& info);

  std::uint32_t doc_freq() const { return doc_freq_; }

  /// Moves to the first document at or after `from`, and returns it, or `no_more_docs`.
  DocId seek(DocId from);
  /// Moves to `doc` if it holds the term. Otherwise the position is undefined.
  bool find(DocId doc);
  /// Of the current document; 1 if the field keeps no frequencies.
  std::uint32_t freq() const { return freq_at(index_); }
  /// Replaces `out` with the current document's positions, which ascend. Only if the field keeps them.
  void positions(std::vector<std::uint32_t>& out);

  /// Adds the documents that lie in the window.
  void add_to(DocWindow& docs);
  /// Adds all documents to a bitset over the segment.
  void add_to(Bitset& docs);
  /// Keeps those of `docs` that hold the term.
  void keep(DocWindow& docs);
  /// The frequency in each of `docs`, which ascend; 0 where the term is absent.
  void freqs_of(std::span<const DocId> docs, std::uint32_t* out);
  /// The positions in each of `docs`, which ascend. Only if the field keeps them.
  void fold_positions_of(std::span<const DocId> docs, Folded* out);

  // Block by block, for scorers that skip by bounds and for merges.

  std::uint32_t block_count() const { return block_count_; }
  /// The first block whose last document is at or after `doc`; `block_count()` if there is none.
  std::uint32_t block_for(DocId doc);
  DocId last_doc(std::uint32_t block) const { return last_docs()[block]; }
  /// No less than the block's first document.
  DocId floor_doc(std::uint32_t block) const { return block == 0 ? 0 : last_docs()[block - 1] + 1; }
  /// Bounds on the frequencies and norms in a block, and in a run of `postings_run` blocks.
  const Impacts& block_impacts(std::uint32_t block) const {
    return skips_ == nullptr ? only_impacts_ : skips_[block].impacts;
  }
  const Impacts& run_impacts(std::uint32_t run) const { return skips_ == nullptr ? only_impacts_ : run_impacts_[run]; }
  /// Makes `block` the current one. The spans are valid until another becomes so.
  std::span<const DocId> docs(std::uint32_t block);
  std::span<const std::uint32_t> freqs(std::uint32_t block);
  /// Appends the block's positions as they are stored: for each document the first, then the differences.
  void append_position_gaps(std::uint32_t block, std::vector<std::uint32_t>& out);

 private:
  static constexpr std::uint32_t no_block = UINT32_MAX;

  const DocId* last_docs() const { return skips_ == nullptr ? &only_last_doc_ : last_docs_; }
  void enter(std::uint32_t block);
  void decode_docs();
  void decode_starts();
  void rank_words();
  /// The index of the first decoded document at or after `doc`, which is not past the block.
  std::uint32_t search(DocId doc) const;
  /// Makes that document the current one.
  void move_to(DocId doc);
  /// Adds the documents of `block` that lie in the window.
  void add_block(std::uint32_t block, DocWindow& docs);
  /// Makes the block that would hold `doc` the current one, ready for `locate`; false if there is none.
  bool prepare_for(DocId doc);
  /// Within the block that was prepared.
  bool locate(DocId doc);
  /// How many documents before `doc` hold a dense term.
  std::uint32_t dense_rank(DocId doc) const {
    const std::uint64_t before = dense_[doc / 64 & ~1U] & -std::uint64_t{doc / 64 % 2};
    return dense_ranks_[doc / 128] + std::popcount(before) + std::popcount(dense_[doc / 64] & low_bits(doc % 64));
  }
  bool dense_test(DocId doc) const { return ((dense_[doc / 64] >> (doc % 64)) & 1) != 0; }
  void decode_dense_docs();
  void dense_freqs_of(std::span<const DocId> docs, std::uint32_t* out) const;
  /// Of the current document. `decode_starts` comes first.
  Folded folded() const;
  std::uint64_t word(std::uint32_t index) const { return load<std::uint64_t>(doc_bytes_ + index * 8); }
  std::uint32_t freq_at(std::uint32_t index) const {
    return static_cast<std::uint32_t>(read_packed(freq_bytes_, index, freq_bits_)) + 1;
  }

  const char* start_ = nullptr;
  PostingsDetail detail_;
  std::uint32_t doc_freq_;
  std::uint32_t block_count_;
  const DocId* last_docs_ = nullptr;
  const PostingsSkip* skips_ = nullptr;
  const Impacts* run_impacts_ = nullptr;
  /// Null where positions follow their block.
  const std::uint32_t* position_distances_ = nullptr;
  /// Null unless the term is dense.
  const std::uint64_t* dense_ = nullptr;
  const std::uint32_t* dense_ranks_ = nullptr;
  DocId only_last_doc_ = 0;
  Impacts only_impacts_ = Impacts::unbounded();
  std::uint32_t only_position_ = 0;
  std::uint32_t hint_ = 0;

  // The current block.
  std::uint32_t block_ = no_block;
  std::uint32_t count_ = 0;
  std::uint32_t index_ = 0;
  /// Zero unless the block is a bitset.
  std::uint32_t word_count_ = 0;
  std::uint32_t first_word_ = 0;
  unsigned doc_bits_ = 0;
  unsigned freq_bits_ = 0;
  unsigned position_bits_ = 0;
  const char* doc_bytes_ = nullptr;
  const char* freq_bytes_ = nullptr;
  const char* position_bytes_ = nullptr;
  bool has_docs_ = false;
  bool has_freqs_ = false;
  bool has_starts_ = false;
  bool has_ranks_ = false;
  std::array<DocId, postings_block + 16> docs_;
  std::array<std::uint32_t, postings_block> freqs_;
  /// `starts_[i]` counts the positions of the documents before the i-th.
  std::array<std::uint32_t, postings_block + 8> starts_;
  std::array<std::uint8_t, postings_bitset_words> ranks_;
};

}  // namespace troupe
