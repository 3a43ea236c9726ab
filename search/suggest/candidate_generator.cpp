#include "search/suggest/candidate_generator.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "search/suggest/suggester.hpp"

namespace troupe {
namespace {

std::string_view generator_field(const GeneratorSpec& spec, const Mapping& mapping) {
  const FieldType* field = mapping.field(spec.field);
  return field != nullptr ? field->name() : spec.field;
}

/// How many documents a correction must exceed to replace a word that `doc_freq` of them hold: ever more, by the
/// logarithm, as the word gets more common.
float correction_threshold(std::uint64_t doc_freq, float min_doc_freq, std::uint64_t doc_count) {
  const double plateau = std::floor(min_doc_freq >= 1 ? min_doc_freq : min_doc_freq * static_cast<float>(doc_count));
  const auto freq = static_cast<double>(doc_freq);
  if (freq <= plateau) return min_doc_freq;
  return std::max(min_doc_freq,
                  static_cast<float>(std::round(freq * (std::log10(freq - plateau) / std::log10(5)) + 1)));
}

}  // namespace

GeneratorSpec GeneratorSpec::parse(const Json& json) {
  JsonFields fields(json, "direct_generator");
  GeneratorSpec spec{fields.require("field").as_string(), take_positive(fields, "size", 5), SpellChecker::take(fields),
                     fields.take_string("pre_filter"), fields.take_string("post_filter")};
  fields.finish();
  return spec;
}

CandidateGenerator::CandidateGenerator(const GeneratorSpec& spec, ShardContext& shard, double real_word_likelihood)
    : spec_(spec),
      vocabulary_(shard, generator_field(spec, shard.mapping())),
      pre_filter_(spec.pre_filter ? &named_suggest_analyzer(shard.mapping(), *spec.pre_filter) : nullptr),
      post_filter_(spec.post_filter ? &named_suggest_analyzer(shard.mapping(), *spec.post_filter) : nullptr),
      real_word_likelihood_(real_word_likelihood) {}

std::string CandidateGenerator::filtered(const std::string& term) const {
  if (pre_filter_ == nullptr) return term;
  const std::vector<Token> tokens = pre_filter_->analyze(term);
  return tokens.empty() ? std::string() : tokens.back().term;
}

PhraseWord CandidateGenerator::counted(std::string term, std::string_view counted_as, double similarity) const {
  const TermStatistics statistics = vocabulary_.statistics(counted_as);
  const double share =
      static_cast<double>(statistics.total_freq + 1) / static_cast<double>(vocabulary_.total_freq() + 1);
  return {std::move(term), statistics, similarity, similarity * share};
}

PhraseWord CandidateGenerator::word(const std::string& term, double similarity) const {
  return counted(term, filtered(term), similarity);
}

void CandidateGenerator::append_candidates(const PhraseWord& typed, std::vector<PhraseWord>& out) const {
  SpellChecker checker = spec_.checker;
  if (checker.mode != SpellChecker::Mode::always) {
    checker.min_doc_freq =
        correction_threshold(typed.statistics.doc_freq, checker.min_doc_freq, vocabulary_.doc_count());
  }
  for (const SuggestOption& option : checker.corrections(vocabulary_, filtered(typed.term), spec_.size)) {
    const PhraseWord candidate = counted(option.text, option.text, option.score);
    if (post_filter_ == nullptr) {
      out.push_back(candidate);
      continue;
    }
    for (const Token& token : post_filter_->analyze(option.text)) {
      out.push_back(candidate);
      out.back().term = token.term;
      if (token.term != option.text) out.back().similarity = real_word_likelihood_;
    }
  }
}

}  // namespace troupe
