#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json_fields.hpp"
#include "search/query/compound/minimum_should_match.hpp"
#include "search/query/searched_field.hpp"

namespace troupe {

/// How a text is looked for in a field.
struct MatchOptions {
  enum class Kind {
    words,
    phrase,
    phrase_prefix,
    bool_prefix,
    /// Words before a `*`: each term of the last is a prefix, whatever stands between it and the star.
    starred,
  };

  /// Takes `analyzer`, `zero_terms_query` and `lenient`.
  void take_analysis(JsonFields& fields);
  /// Takes `minimum_should_match`, `auto_generate_synonyms_phrase_query` and the operator, under `operator_key`.
  void take_words(JsonFields& fields, std::string_view operator_key = "operator");
  /// Takes `fuzziness`, `fuzzy_transpositions`, `fuzzy_rewrite`, and after `prefix`, `prefix_length` and
  /// `max_expansions`.
  void take_fuzzy(JsonFields& fields, const std::string& prefix = {});
  /// Takes `max_expansions`.
  void take_completions(JsonFields& fields);

  /// Null unless the query names one. Throws if the index has none of that name.
  const Analyzer* named_analyzer(const ShardContext& shard) const;
  /// `weight`, or if the text had no terms and it is null, what `zero_terms_query` asks for.
  WeightPtr or_without_terms(WeightPtr weight, Scoring scoring) const;

  Kind kind = Kind::words;
  /// The query's name, for errors.
  std::string_view owner;
  std::optional<std::string> analyzer;
  std::optional<bool> lenient;
  bool all_without_terms = false;
  /// The operator `and`.
  bool require_all = false;
  MinimumShouldMatch minimum;
  /// Whether a synonym of several words is a phrase, and not just all of its words.
  bool synonym_phrases = true;
  std::uint32_t slop = 0;
  /// How many terms the last word of a phrase prefix may stand for; by default, all.
  std::optional<std::uint32_t> max_completions;
  /// For a last word that is searched as a prefix query.
  TermRewrite prefix_rewrite;
  /// Whether words are matched fuzzily.
  bool is_fuzzy = false;
  FuzzyOptions fuzzy;
};

}  // namespace troupe
