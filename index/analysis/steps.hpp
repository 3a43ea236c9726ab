#pragma once

// What analyzers are made of. Each function throws a 400 for bad options, and has a line in analysis_registry.cpp.

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "index/analysis/analysis_chain.hpp"
#include "index/analysis/step_options.hpp"

namespace troupe::analysis {

CharFilter hangul_to_qwerty_char_filter(const StepOptions& options);
CharFilter html_strip_char_filter(const StepOptions& options);
CharFilter icu_normalizer_char_filter(const StepOptions& options);
CharFilter mapping_char_filter(const StepOptions& options);
CharFilter pattern_replace_char_filter(const StepOptions& options);
CharFilter qwerty_to_hangul_char_filter(const StepOptions& options);

Tokenizer char_group_tokenizer(const StepOptions& options);
Tokenizer edge_ngram_tokenizer(const StepOptions& options);
Tokenizer keyword_tokenizer(const StepOptions& options);
Tokenizer letter_tokenizer(const StepOptions& options);
Tokenizer lowercase_tokenizer(const StepOptions& options);
Tokenizer ngram_tokenizer(const StepOptions& options);
Tokenizer nori_tokenizer(const StepOptions& options);
Tokenizer path_hierarchy_tokenizer(const StepOptions& options);
Tokenizer pattern_tokenizer(const StepOptions& options);
Tokenizer standard_tokenizer(const StepOptions& options);
Tokenizer uax_url_email_tokenizer(const StepOptions& options);
Tokenizer whitespace_tokenizer(const StepOptions& options);

TokenFilter apostrophe_filter(const StepOptions& options);
TokenFilter ascii_folding_filter(const StepOptions& options);
TokenFilter cjk_bigram_filter(const StepOptions& options);
TokenFilter cjk_width_filter(const StepOptions& options);
TokenFilter decimal_digit_filter(const StepOptions& options);
TokenFilter dutch_stem_filter(const StepOptions& options);
TokenFilter edge_ngram_filter(const StepOptions& options);
TokenFilter elision_filter(const StepOptions& options);
TokenFilter fingerprint_filter(const StepOptions& options);
TokenFilter flatten_graph_filter(const StepOptions& options);
TokenFilter french_stem_filter(const StepOptions& options);
TokenFilter german_normalization_filter(const StepOptions& options);
TokenFilter hangul_initials_filter(const StepOptions& options);
TokenFilter hangul_jamo_filter(const StepOptions& options);
TokenFilter hangul_syllables_filter(const StepOptions& options);
TokenFilter hangul_to_qwerty_filter(const StepOptions& options);
TokenFilter icu_normalizer_filter(const StepOptions& options);
TokenFilter keep_filter(const StepOptions& options);
TokenFilter keyword_marker_filter(const StepOptions& options);
TokenFilter keyword_repeat_filter(const StepOptions& options);
TokenFilter length_filter(const StepOptions& options);
TokenFilter limit_filter(const StepOptions& options);
TokenFilter lowercase_filter(const StepOptions& options);
TokenFilter ngram_filter(const StepOptions& options);
TokenFilter nori_number_filter(const StepOptions& options);
TokenFilter nori_part_of_speech_filter(const StepOptions& options);
TokenFilter nori_readingform_filter(const StepOptions& options);
TokenFilter pattern_capture_filter(const StepOptions& options);
TokenFilter pattern_replace_filter(const StepOptions& options);
TokenFilter porter_stem_filter(const StepOptions& options);
TokenFilter possessive_filter(const StepOptions& options);
TokenFilter qwerty_to_hangul_filter(const StepOptions& options);
TokenFilter remove_duplicates_filter(const StepOptions& options);
TokenFilter reverse_filter(const StepOptions& options);
TokenFilter russian_stem_filter(const StepOptions& options);
TokenFilter shingle_filter(const StepOptions& options);
TokenFilter snowball_filter(const StepOptions& options);
TokenFilter stemmer_filter(const StepOptions& options);
TokenFilter stemmer_override_filter(const StepOptions& options);
TokenFilter stop_filter(const StepOptions& options);
TokenFilter synonym_filter(const StepOptions& options);
TokenFilter synonym_graph_filter(const StepOptions& options);
TokenFilter trim_filter(const StepOptions& options);
TokenFilter truncate_filter(const StepOptions& options);
TokenFilter unique_filter(const StepOptions& options);
TokenFilter uppercase_filter(const StepOptions& options);
TokenFilter word_delimiter_filter(const StepOptions& options);
TokenFilter word_delimiter_graph_filter(const StepOptions& options);

// Parts of the above, and of field types.

enum class TermChange {
  other,
  /// Character by character: see `AnalysisStep::normalizes`.
  normalizing,
  /// Tokens that are marked as keywords are left alone.
  stemming,
};

/// A filter that changes each term by itself.
TokenFilter term_filter(std::function<void(std::string& term)> change, TermChange kind = TermChange::other);
/// Stemmers leave a term of more bytes as it is. It is no word, nor could it be indexed.
constexpr std::size_t longest_stemmed = 40'000;
/// One of Jacques Savoy's, by a name such as "light_french"; none if there is no such stemmer.
std::optional<TokenFilter> light_stemmer(std::string_view name);
TokenFilter without_words(WordSet words);
TokenFilter mark_keywords(WordSet words);
/// Only shingles of `size` words. With `pad`, empty words follow the last, so that every word starts a shingle.
/// `filler` stands for an empty or a removed word.
TokenFilter fixed_shingles(std::uint32_t size, bool pad, std::string filler = {});

/// Lengths in code points.
struct GramSizes {
  /// Reads `min_gram` and `max_gram`. Unless the grams are prefixes, `index.max_ngram_diff` bounds their difference.
  static GramSizes parse(const StepOptions& options, bool prefixes);

  std::uint32_t min = 1;
  std::uint32_t max = 2;
  /// Whether all grams start where the word does.
  bool prefixes = false;

  /// Calls `emit(start, end)` for the grams of `word`, by start and then by length.
  void each(std::string_view word, const std::function<void(std::size_t, std::size_t)>& emit) const;
};

/// With `preserve_original`, a term that is too short or too long is kept too.
TokenFilter grams_of_terms(GramSizes sizes, bool preserve_original);

/// As Java's `Character.isWhitespace` and `isLetter`.
bool is_white_space(std::int32_t c);
bool is_letter(std::int32_t c);
/// Resolves `\n`, `\t`, `\uXXXX` and the like in a setting. Throws a 400.
std::string unescape_setting(std::string_view text);
/// The two sides of "a => b", without white space around them. Throws a 400.
std::pair<std::string, std::string> split_rule(std::string_view rule);

}  // namespace troupe::analysis
