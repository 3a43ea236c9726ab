#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/json_fields.hpp"
#include "search/suggest/field_words.hpp"
#include "search/suggest/string_distance.hpp"
#include "search/suggest/suggest.hpp"

namespace troupe {

/// Finds the terms of a field that a word may be a misspelling of, as Lucene's DirectSpellChecker does.
struct SpellChecker {
  enum class Mode { missing, popular, always };

  /// Takes the options that the `term` suggester and a `direct_generator` share.
  static SpellChecker take(JsonFields& fields);

  /// At most `count`, best first, each with its text, score and document frequency.
  std::vector<SuggestOption> corrections(const FieldWords& vocabulary, std::string_view word, std::size_t count) const;
  /// Puts the best first, and drops all but `count`.
  void keep_best(std::vector<SuggestOption>& options, std::size_t count) const;

  Mode mode = Mode::missing;
  bool by_frequency = false;
  /// Null for the similarity that the search for near terms gives by itself.
  StringDistance distance = nullptr;
  float accuracy = 0.5;
  std::uint32_t max_edits = 2;
  std::uint32_t max_inspections = 5;
  std::uint32_t prefix_length = 1;
  std::uint32_t min_word_length = 4;
  /// Numbers of documents, or below 1, shares of them.
  float max_term_freq = 0.01F;
  float min_doc_freq = 0;
};

}  // namespace troupe
