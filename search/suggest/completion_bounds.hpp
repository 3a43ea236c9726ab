#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "index/codec/term_dictionary.hpp"
#include "index/segment/derived_structures.hpp"

namespace troupe {

/// Bounds on the entries of a completion field, in a binary tree over its terms. Node `i` of level `n` covers the
/// terms from `i * span(n)` on.
class CompletionBounds {
 public:
  static constexpr auto kind = DerivedStructures::Kind::completions;

  struct Bound {
    /// No entry weighs more, or has a text whose `text_key` is less.
    std::int32_t weight = 0;
    std::uint64_t text = UINT64_MAX;
  };

  static std::size_t bytes_for(const TermDictionary& terms) { return 2 * (terms.size() / span(0) + 1) * sizeof(Bound); }
  explicit CompletionBounds(const TermDictionary& terms);

  static constexpr std::uint64_t span(unsigned level) { return std::uint64_t{16} << level; }
  /// The first eight bytes, as a number that orders as they do.
  static std::uint64_t text_key(std::string_view text);
  Bound at(unsigned level, Ordinal term) const { return levels_[level][term / span(level)]; }

 private:
  std::vector<std::vector<Bound>> levels_;
};

}  // namespace troupe
