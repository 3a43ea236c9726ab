#include "search/query/text/phrase.hpp"

#include "search/query/terms/completions.hpp"
#include "search/query/text/phrase_forms.hpp"
#include "search/scoring/description.hpp"

namespace troupe {
namespace {

std::vector<PhraseSlot> slots_of(Tokens tokens) {
  std::vector<PhraseSlot> slots;
  for (const Token& token : tokens) {
    if (slots.empty() || slots.back().position != token.position) slots.push_back({token.position, {}});
    slots.back().terms.push_back(token.term);
  }
  return slots;
}

WeightPtr weigh_whole_words(const SearchedField& field, std::vector<PhraseSlot> slots, std::uint32_t slop,
                            Scoring scoring) {
  if (slots.size() > 1) return phrase_weight(field.shard(), field.type(), std::move(slots), slop, scoring);
  BoolClauses any;
  for (std::string& term : slots[0].terms)
    any.should.push_back(term_weight(field.shard(), field.type(), std::move(term), scoring));
  return bool_weight(std::move(any));
}

std::string describe_unfinished(const SearchedField& field, std::vector<PhraseSlot> slots, std::uint32_t slop) {
  for (std::string& prefix : slots.back().terms) prefix += '*';
  return describe_phrase(field.name(), slots, slop);
}

WeightPtr weigh_completions(const SearchedField& field, std::vector<PhraseSlot> slots, const PhraseOptions& options,
                            Scoring scoring) {
  PhraseSlot last = completed_slot(field.shard(), field.type(), slots.back(), options.max_expansions);
  if (last.terms.empty()) return none_weight("no terms start with the prefix");
  if (slots.size() > 1 || last.selector == nullptr) {
    slots.back() = std::move(last);
    return weigh_whole_words(field, std::move(slots), options.slop, scoring);
  }
  std::string typed = describe_unfinished(field, std::move(slots), 0);
  if (!scoring.needed) return selected_terms_weight(field.name(), last.selector, scoring.boost, std::move(typed));
  return summed_terms_weight(field.shard(), field.type(), last.selector, scoring.boost, std::move(typed));
}

WeightPtr weigh_words_in_line(const SearchedField& field, Tokens tokens, const PhraseOptions& options,
                              Scoring scoring) {
  std::vector<PhraseSlot> slots = slots_of(tokens);
  if (WeightPtr weight = weigh_by_subfields(field, slots, options, scoring)) return weight;
  return weigh_slots(field, std::move(slots), options, scoring);
}

WeightPtr weigh_ranked_phrase(const SearchedField& field, Tokens tokens, const PhraseOptions& options,
                              Scoring scoring) {
  if (!is_token_graph(tokens)) return weigh_words_in_line(field, tokens, options, scoring);
  if (WeightPtr weight = weigh_graph_as_span(field, tokens, options, scoring)) return weight;
  BoolClauses any;
  for_each_reading(tokens, [&](Reading reading) {
    any.should.push_back(weigh_words_in_line(field, reading.words, options, scoring));
  });
  return bool_weight(std::move(any));
}

Error not_for_type(const SearchedField& field, std::string_view query) {
  return illegal_argument("Can only use {} queries on text fields - not on [{}] which is of type [{}]", query,
                          field.name(), field.type().type_name());
}

}  // namespace

WeightPtr weigh_slots(const SearchedField& field, std::vector<PhraseSlot> slots, const PhraseOptions& options,
                      Scoring scoring) {
  count_clauses(field.shard());
  if (!options.last_is_prefix) return weigh_whole_words(field, std::move(slots), options.slop, scoring);
  if (field.shard().shows_expansions) return weigh_completions(field, std::move(slots), options, scoring);
  std::string typed = with_boost(describe_unfinished(field, slots, options.slop), scoring.boost);
  return described_as(weigh_completions(field, std::move(slots), options, scoring), std::move(typed));
}

bool has_positions(const SearchedField& field) {
  return field.is_text() && field.type().traits().detail == PostingsDetail::positions;
}

void require_text(const SearchedField& field, std::string_view query) {
  if (!field.is_text()) throw not_for_type(field, query);
  field.type().require_searchable();
}

void require_positions(const SearchedField& field, std::string_view query) {
  require_text(field, query);
  if (!has_positions(field))
    throw illegal_argument("field:[{}] was indexed without position data; cannot run PhraseQuery", field.name());
}

WeightPtr weigh_phrase(const SearchedField& field, Tokens tokens, const PhraseOptions& options, Scoring scoring) {
  const std::string_view query = options.last_is_prefix ? "phrase prefix" : "phrase";
  // The terms of these subfields are no words, which could follow each other.
  if (field.type().type_name() == "prefix" || field.type().type_name() == "phrase") throw not_for_type(field, query);
  tokens.back().position == 0 ? require_text(field, query) : require_positions(field, query);
  if (field.ranks_terms()) return weigh_ranked_phrase(field, tokens, options, scoring);
  return constant_weight(weigh_ranked_phrase(field, tokens, options, Scoring::none()), scoring.boost);
}

}  // namespace troupe
