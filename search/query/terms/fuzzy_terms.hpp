#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.hpp"
#include "index/codec/term_dictionary.hpp"

namespace troupe {

class SegmentField;
class TermLetters;

/// How many edits a term may be off by: a number up to 2, or "AUTO" and "AUTO:3,6", which go by the term's length.
class Fuzziness {
 public:
  /// "AUTO".
  Fuzziness() = default;
  static Fuzziness parse(const Json& value);
  std::uint32_t edits_for(std::string_view term) const;

 private:
  std::optional<float> fixed_;
  std::uint32_t one_edit_from_ = 3;
  std::uint32_t two_edits_from_ = 6;
};

/// The terms within some edits of a word. Edits and lengths count code points. Immutable; thread-safe.
class FuzzyTerms {
 public:
  struct Match {
    std::uint32_t edits = 0;
    /// Lucene's measure, 1 - edits / (the shorter length); it is 1 for the word itself, and may be negative.
    float similarity = 1;
  };

  /// The first `prefix_length` characters take no edit. With `transpositions`, swapping two neighbours is one edit.
  FuzzyTerms(std::string_view word, std::uint32_t max_edits, std::uint32_t prefix_length, bool transpositions);

  std::optional<Match> match(std::string_view term) const;
  /// Calls `take` with the cursor on each matching term, in order. It seeks past every prefix that cannot match.
  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&, Match)>& take) const;
  /// The same for a field's terms, of which it reads only those that have nearly the word's letters.
  void select_in(const SegmentField& field, const std::function<void(TermDictionary::Cursor&, Match)>& take) const;

 private:
  class Table;

  std::optional<Match> match_of(const Table& table) const;
  /// `letters` may be null.
  void select_near(const TermDictionary& terms, const TermLetters* letters,
                   const std::function<void(TermDictionary::Cursor&, Match)>& take) const;

  std::string prefix_;
  std::uint32_t prefix_length_ = 0;
  /// The word after its prefix.
  std::u32string rest_;
  std::uint64_t letters_;
  std::uint32_t max_edits_;
  bool transpositions_;
};

}  // namespace troupe
