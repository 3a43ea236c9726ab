#include "search/query/text/match_options.hpp"

#include "search/query/query_body.hpp"

namespace troupe {

void MatchOptions::take_analysis(JsonFields& fields) {
  analyzer = fields.take_string("analyzer");
  lenient = fields.take_bool("lenient");
  all_without_terms = take_choice(fields, "zero_terms_query", {"none", "all"}) == 1;
}

void MatchOptions::take_words(JsonFields& fields, std::string_view operator_key) {
  require_all = take_choice(fields, operator_key, {"or", "and"}) == 1;
  minimum = MinimumShouldMatch::take(fields);
  synonym_phrases = fields.take_bool("auto_generate_synonyms_phrase_query").value_or(true);
}

void MatchOptions::take_fuzzy(JsonFields& fields, const std::string& prefix) {
  if (const Json* fuzziness = fields.take("fuzziness")) {
    fuzzy.fuzziness = Fuzziness::parse(*fuzziness);
    is_fuzzy = true;
  }
  fuzzy.prefix_length = take_count(fields, prefix + "prefix_length", 0);
  fuzzy.max_expansions = take_count(fields, prefix + "max_expansions", fuzzy.max_expansions, 1);
  fuzzy.transpositions = fields.take_bool("fuzzy_transpositions").value_or(true);
  fuzzy.rewrite = TermRewrite::take(fields, "fuzzy_rewrite");
}

void MatchOptions::take_completions(JsonFields& fields) {
  if (const std::uint32_t limit = take_count(fields, "max_expansions", 0, 1); limit > 0) max_completions = limit;
}

const Analyzer* MatchOptions::named_analyzer(const ShardContext& shard) const {
  if (!analyzer) return nullptr;
  if (const Analyzer* found = shard.mapping().analyzer(*analyzer)) return found;
  throw query_shard_error("[{}] analyzer [{}] not found", owner, *analyzer);
}

WeightPtr MatchOptions::or_without_terms(WeightPtr weight, Scoring scoring) const {
  if (weight) return weight;
  return all_without_terms ? all_weight(scoring.boost) : none_weight("Matching no documents because no terms present");
}

}  // namespace troupe
