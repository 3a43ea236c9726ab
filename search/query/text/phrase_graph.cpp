#include "search/query/positions/spans.hpp"
#include "search/query/terms/completions.hpp"
#include "search/query/text/phrase_forms.hpp"

namespace troupe {
namespace {

/// Puts the span of a graph together, part by part.
class GraphSpan {
 public:
  GraphSpan(const SearchedField& field, const PhraseOptions& options) : field_(field), options_(options) {}

  /// None if a prefix stands for more terms than a span should hold.
  std::optional<StretchRule> of(Tokens graph) {
    std::vector<StretchRule> rules;
    std::vector<std::int32_t> spaces;
    std::uint32_t end = graph.front().position;
    const std::vector<Tokens> parts = split_tokens(graph);
    for (const Tokens& part : parts) {
      std::vector<StretchRule> readings;
      const bool is_prefix = options_.last_is_prefix && &part == &parts.back();
      for_each_reading(part, [&](Reading reading) { readings.push_back(of_reading(reading, is_prefix)); });
      rules.push_back(span_or(std::move(readings)));
      spaces.push_back(static_cast<std::int32_t>(part.front().position - std::exchange(end, end_position(part))));
    }
    if (too_wide_) return std::nullopt;
    return span_sequence(std::move(rules), std::move(spaces));
  }

 private:
  StretchRule of_reading(Reading reading, bool last_is_prefix) {
    count_clauses(field_.shard(), reading.words.size());
    std::vector<StretchRule> words;
    std::vector<std::int32_t> spaces;
    std::uint32_t end = 0;
    for (const Token& word : reading.words) {
      spaces.push_back(static_cast<std::int32_t>(word.position - std::exchange(end, word.position + 1)));
      words.push_back(StretchRule::of_terms(field_.type(), {word.term}));
    }
    if (last_is_prefix) words.back() = completions_of(reading.words.back().term);
    return span_sequence(std::move(words), std::move(spaces), static_cast<std::int32_t>(reading.length - end));
  }

  StretchRule completions_of(const std::string& prefix) {
    if (const std::optional<SearchedField> prefixes = field_.indexed_prefixes(prefix))
      return StretchRule::of_terms(prefixes->type(), {prefix});
    PhraseSlot slot = completed_slot(field_.shard(), field_.type(), {0, {prefix}}, options_.max_expansions);
    // A user who allows more completions gets the scores that OpenSearch gives with them.
    too_wide_ = too_wide_ || (slot.selector != nullptr &&
                              (!options_.max_expansions || slot.terms.size() > max_clause_count(field_.shard())));
    return StretchRule::of_terms(field_.type(), too_wide_ ? std::vector<std::string>() : std::move(slot.terms),
                                 prefix + '*');
  }

  const SearchedField& field_;
  const PhraseOptions& options_;
  bool too_wide_ = false;
};

}  // namespace

WeightPtr weigh_graph_as_span(const SearchedField& field, Tokens graph, const PhraseOptions& options, Scoring scoring) {
  std::optional<StretchRule> rule = options.slop == 0 ? GraphSpan(field, options).of(graph) : std::nullopt;
  return rule ? span_weight(field.shard(), field.type(), std::move(*rule), scoring) : nullptr;
}

}  // namespace troupe
