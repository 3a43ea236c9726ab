#pragma once

// A term's postings are blocks of 128 documents. What a search reads together lies together:
//
//   block:       [doc_code:u8 [first_word:varint] docs] [freq_bits:u8 freqs]
//   positions:   position_bits:u8 positions
//   rare term:   last_doc:varint [impacts] block [positions]                       (fewer than 128 documents)
//   other term:  positions... block... [bitset ranks] | last_doc:u32... skip... impacts of each run...
//                [distance of each block's positions:u32...]                       (the term points at the bar)
//
// A doc_code up to 32 is the width of the packed gaps; above that, less 32, it counts the words of a bitset that is
// aligned with the segment's words, so that it combines with a window without shifting. A dense term has one bitset for
// the whole segment instead, with the count of set bits before every second word. Frequencies are packed less one, and
// positions as differences within each document.
//
// The older codec, which is only read, has no dense terms, puts each block's positions right after it, and takes a term
// of exactly 128 documents for a rare one.

#include <cstdint>
#include <string_view>

#include "index/codec/bit_packing.hpp"
#include "index/codec/doc_window.hpp"
#include "index/codec/impacts.hpp"

namespace troupe {

/// What a field's postings hold.
enum class PostingsDetail : std::uint8_t { docs, freqs, positions };

enum class PostingsCodec : std::uint8_t { packed128, split128 };
constexpr std::array<std::string_view, 2> postings_codec_names{"packed128", "split128"};

constexpr std::uint32_t postings_block = 128;
/// Blocks in one entry of the upper level of skip data.
constexpr std::uint32_t postings_run = 32;
/// A full block that spans no more words than this is a bitset: a term in one of 16 documents or more.
constexpr std::uint32_t postings_bitset_words = 32;
constexpr unsigned postings_bitset_code = 32;

/// Whether a term with a single block stores its impacts. A rare term is scored in any case.
constexpr bool stores_impacts(std::uint32_t doc_freq, PostingsDetail detail) {
  return doc_freq > 16 && detail != PostingsDetail::docs;
}

constexpr bool is_dense_term(std::uint32_t doc_freq, DocId doc_count) {
  return doc_count >= DocWindow::size && doc_freq >= doc_count / 16;
}

/// The words of a dense term's bitset: those of whole windows.
constexpr std::size_t dense_term_words(DocId doc_count) {
  return (std::size_t{doc_count} + DocWindow::size - 1) / DocWindow::size * DocWindow::word_count;
}

struct PostingsSkip {
  /// How far before the skip data the block starts.
  std::uint32_t distance;
  Impacts impacts;
};

}  // namespace troupe
