#pragma once

#include <string>
#include <vector>

#include "base/bitset.hpp"
#include "index/codec/term_dictionary.hpp"
#include "index/segment/derived_structures.hpp"

namespace troupe {

/// What a term must hold to fit a pattern: all of `texts`, and of each of `choices`, one alternative.
struct RequiredTexts {
  /// Texts are compared after this, which makes the two cases of an ASCII letter one.
  static char fold(char byte) { return static_cast<char>(byte | 0x20); }
  /// A shorter text tells nothing.
  static constexpr std::size_t shortest = 3;

  bool empty() const { return texts.empty() && choices.empty(); }

  std::vector<std::string> texts;
  std::vector<std::vector<RequiredTexts>> choices;
};

/// Tells in which groups of consecutive terms a text may occur.
///
/// Each group has a Bloom filter of its terms' runs of three bytes. The filters are stored across: a row has the same
/// bit of every group, so a text's groups are the intersection of one row for each of its runs.
class TermGrams {
 public:
  static constexpr auto kind = DerivedStructures::Kind::grams;
  static constexpr Ordinal group_size = 16;

  static std::size_t bytes_for(const TermDictionary& terms);
  explicit TermGrams(const TermDictionary& terms);

  /// No term of another group holds what is required.
  Bitset groups_with(const RequiredTexts& required) const;

 private:
  std::size_t group_count_;
  std::size_t row_words_;
  unsigned row_bits_;
  std::vector<std::uint64_t> rows_;
};

}  // namespace troupe
