#pragma once

#include <optional>
#include <string>
#include <vector>

#include "index/mapping/mapping.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/suggest/language_model.hpp"
#include "search/suggest/spell_checker.hpp"

namespace troupe {

/// An item of a phrase suggester's `direct_generator`.
struct GeneratorSpec {
  static GeneratorSpec parse(const Json& json);

  std::string field;
  std::uint32_t size = 5;
  SpellChecker checker;
  /// Analyzers for the word before it is looked up, and for each candidate after.
  std::optional<std::string> pre_filter;
  std::optional<std::string> post_filter;
};

/// Proposes words of one shard for the places of a phrase. The spec and the shard must outlive it.
class CandidateGenerator {
 public:
  /// `real_word_likelihood` is the similarity of what a post filter makes of a candidate.
  CandidateGenerator(const GeneratorSpec& spec, ShardContext& shard, double real_word_likelihood);

  bool empty() const { return vocabulary_.empty(); }
  /// `term` as a word of a phrase, with its counts in this generator's field.
  PhraseWord word(const std::string& term, double similarity) const;
  void append_candidates(const PhraseWord& typed, std::vector<PhraseWord>& out) const;

 private:
  std::string filtered(const std::string& term) const;
  PhraseWord counted(std::string term, std::string_view counted_as, double similarity) const;

  const GeneratorSpec& spec_;
  FieldWords vocabulary_;
  const Analyzer* pre_filter_;
  const Analyzer* post_filter_;
  double real_word_likelihood_;
};

}  // namespace troupe
