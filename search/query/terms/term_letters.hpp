#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "index/codec/term_dictionary.hpp"
#include "index/segment/derived_structures.hpp"

namespace troupe {

/// The characters of each term of a dictionary, without their order.
///
/// Characters fall into 32 classes, each with one bit for its first occurrence and one for its second. An edit sets at
/// most one bit and clears at most one, so most terms show by their bits that they are too far from a word.
class TermLetters {
 public:
  static constexpr auto kind = DerivedStructures::Kind::letters;

  static std::size_t bytes_for(const TermDictionary& terms) { return terms.size() * sizeof(std::uint64_t); }
  explicit TermLetters(const TermDictionary& terms);

  static std::uint64_t of(std::string_view text);
  /// The first term of [from, to) that may be within `edits` of a word with these letters; `to` if there is none.
  Ordinal next_near(std::uint64_t letters, std::uint32_t edits, Ordinal from, Ordinal to) const;

 private:
  std::vector<std::uint64_t> letters_;
};

}  // namespace troupe
