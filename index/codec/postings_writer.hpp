#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/bitset.hpp"
#include "index/codec/byte_sink.hpp"
#include "index/codec/postings_format.hpp"
#include "index/codec/term_dictionary.hpp"

namespace troupe {

/// Writes the postings of one field, a term after another.
class PostingsWriter {
 public:
  /// `norms` has a byte for each of the `doc_count` documents, or is null.
  PostingsWriter(ByteSink& out, PostingsDetail detail, const std::uint8_t* norms, DocId doc_count)
      : out_(out), detail_(detail), norms_(norms), docs_with_terms_(doc_count) {}

  /// Where the positions of the next document go before `add`: the first, then the differences.
  std::vector<std::uint32_t>& position_gaps() { return position_gaps_; }
  /// Documents ascend within a term.
  void add(DocId doc, std::uint32_t freq) {
    docs_.push_back(doc);
    freqs_.push_back(detail_ == PostingsDetail::docs ? 0 : freq - 1);
    if (docs_.size() % postings_block == 0) write_positions();
  }
  /// Its `doc_freq` is zero if nothing was added.
  TermInfo end_term();

  std::uint64_t docs_with_terms() const { return docs_with_terms_.count(); }

 private:
  /// Of `count` documents from the `first` on.
  Impacts impacts_of(std::size_t first, std::size_t count) const;
  void append_docs(std::size_t first, std::size_t count);
  void append_freqs(std::size_t first, std::size_t count);
  void write_positions();
  void write_bitset();
  /// These return the term's offset.
  std::uint64_t write_rare_term();
  std::uint64_t write_blocks();

  ByteSink& out_;
  PostingsDetail detail_;
  const std::uint8_t* norms_;
  Bitset docs_with_terms_;

  // The current term. Its positions are written a block at a time, and the rest at its end.
  std::vector<DocId> docs_;
  /// Each less one.
  std::vector<std::uint32_t> freqs_;
  std::vector<std::uint32_t> position_gaps_;
  std::vector<std::uint64_t> position_offsets_;
};

}  // namespace troupe
