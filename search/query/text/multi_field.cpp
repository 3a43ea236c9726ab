#include "search/query/text/multi_field.hpp"

#include <algorithm>
#include <utility>

#include "search/query/query_body.hpp"
#include "search/query/text/phrase.hpp"
#include "search/query/text/text_matcher.hpp"

namespace troupe {
namespace {

WeightPtr best_of(std::vector<WeightPtr> weights, float tie_breaker) {
  std::erase(weights, nullptr);
  if (weights.size() <= 1) return weights.empty() ? nullptr : std::move(weights[0]);
  // A sum can skip more than a maximum.
  return tie_breaker == 1 ? bool_weight({.should = std::move(weights)})
                          : dis_max_weight(std::move(weights), tie_breaker);
}

/// Looks for each word in all of some fields, as if it were about as frequent in each as where it is most frequent.
class CrossFieldMatcher final : public TextMatcher {
 public:
  CrossFieldMatcher(const BoostedFields& fields, const MatchOptions& options, float tie_breaker)
      : TextMatcher(fields[0].field, options), fields_(fields), tie_breaker_(tie_breaker) {}

 private:
  struct Use {
    const BoostedField* in;
    const std::string* term;
    TermStatistics statistics;
  };

  WeightPtr each_field(Scoring scoring, const std::function<WeightPtr(const SearchedField&, Scoring)>& weigh) const {
    return best_of_fields(fields_, tie_breaker_, options_.lenient.value_or(false), scoring, weigh);
  }

  WeightPtr whole(const Json& text, Scoring scoring) const override {
    return each_field(scoring, [&](const SearchedField& field, Scoring own) { return field.value(text, own); });
  }

  WeightPtr phrase(Tokens tokens, std::uint32_t slop, bool /*last_is_prefix*/, Scoring scoring) const override {
    return each_field(
        scoring, [&](const SearchedField& field, Scoring own) { return weigh_phrase(field, tokens, {slop}, own); });
  }

  OpenWeight word(Tokens alternatives, Scoring scoring) const override {
    ShardContext& shard = field_.shard();
    std::vector<WeightPtr> weights;
    std::vector<Use> uses;
    for (const BoostedField& in : fields_) {
      for (const Token& token : alternatives) {
        if (in.field.ranks_terms() && in.field.type().traits().indexed) {
          count_clauses(shard);
          uses.push_back({&in, &token.term, own_term_statistics(shard, in.field.name(), token.term)});
        } else {
          weights.push_back(leniently(options_.lenient.value_or(false), in.field,
                                      [&] { return in.field.token(token.term, scoring.boosted(in.boost)); }));
        }
      }
    }
    blend(uses);
    for (const Use& use : uses) {
      const TermStatistics statistics = shard.term_statistics(use.in->field.name(), *use.term, use.statistics);
      weights.push_back(
          term_weight(shard, use.in->field.type(), *use.term, scoring.boosted(use.in->boost), &statistics));
    }
    return best_of(std::move(weights), tie_breaker_);
  }

  /// Gives each use the greatest frequency, and one more for each rank that it is rarer, so that the field where the
  /// word is most at home wins a tie.
  void blend(std::vector<Use>& uses) const {
    std::stable_sort(uses.begin(), uses.end(),
                     [](const Use& a, const Use& b) { return a.statistics.doc_freq > b.statistics.doc_freq; });
    std::uint64_t previous = uses.empty() ? 0 : uses[0].statistics.doc_freq;
    std::uint64_t blended = previous;
    for (Use& use : uses) {
      if (use.statistics.doc_freq == 0) break;
      if (std::exchange(previous, use.statistics.doc_freq) > use.statistics.doc_freq) ++blended;
      std::uint64_t docs_with_field = 0;
      for (const SegmentView& view : field_.shard().snapshot().segments()) {
        if (const SegmentField* stored = view.segment->field(use.in->field.name()))
          docs_with_field += stored->statistics().doc_count;
      }
      use.statistics.doc_freq = std::min(blended, docs_with_field);
    }
  }

  const BoostedFields& fields_;
  float tie_breaker_;
};

std::vector<BoostedFields> group_by_analyzer(const BoostedFields& fields, const MatchOptions& options) {
  std::vector<const Analyzer*> analyzers;
  std::vector<BoostedFields> groups;
  for (const BoostedField& one : fields) {
    const Analyzer* analyzer = TextMatcher(one.field, options).analyzer();
    const std::size_t group = std::find(analyzers.begin(), analyzers.end(), analyzer) - analyzers.begin();
    if (group == groups.size()) {
      analyzers.push_back(analyzer);
      groups.emplace_back();
    }
    groups[group].push_back(one);
  }
  return groups;
}

}  // namespace

MultiMatchType MultiMatchType::take(JsonFields& fields, MatchOptions& options) {
  using Kind = MatchOptions::Kind;
  struct Named {
    std::string_view name;
    Kind kind;
    MultiMatchType type;
  };
  static constexpr Named types[] = {
      {"best_fields", Kind::words, {false, 0}},           {"most_fields", Kind::words, {false, 1}},
      {"cross_fields", Kind::words, {true, 0}},           {"phrase", Kind::phrase, {false, 0}},
      {"phrase_prefix", Kind::phrase_prefix, {false, 0}}, {"bool_prefix", Kind::bool_prefix, {false, 1}},
  };
  const std::string name = fields.take_string("type").value_or("best_fields");
  const Named* named =
      std::find_if(std::begin(types), std::end(types), [&](const Named& one) { return one.name == name; });
  if (named == std::end(types))
    throw parse_error("failed to parse [{}] query type [{}]. unknown type.", fields.owner(), name);
  options.kind = named->kind;
  return {named->type.by_word, take_tie_breaker(fields).value_or(named->type.tie_breaker)};
}

OpenWeight match_fields(const BoostedFields& fields, const Json& text, MultiMatchType type, const MatchOptions& options,
                        const MinimumShouldMatch& minimum, Scoring scoring) {
  if (fields.empty()) return none_weight("unmapped fields");
  std::vector<OpenWeight> parts;
  const auto add_alone = [&](const BoostedField& one) {
    parts.push_back(TextMatcher(one.field, options).weigh(text, scoring.boosted(one.boost)));
  };
  if (type.by_word) {
    for (const BoostedFields& group : group_by_analyzer(fields, options)) {
      if (group.size() == 1) {
        add_alone(group[0]);
      } else {
        parts.push_back(CrossFieldMatcher(group, options, type.tie_breaker).weigh(text, scoring));
      }
    }
  } else {
    for (const BoostedField& one : fields) add_alone(one);
  }
  std::erase_if(parts, [](const OpenWeight& part) { return part.empty(); });
  if (parts.size() == 1 && !minimum.given()) return std::move(parts[0]);
  std::vector<WeightPtr> weights;
  weights.reserve(parts.size());
  for (OpenWeight& part : parts) weights.push_back(std::move(part).close(minimum));
  return best_of(std::move(weights), type.tie_breaker);
}

WeightPtr best_of_fields(const BoostedFields& fields, float tie_breaker, bool lenient, Scoring scoring,
                         const std::function<WeightPtr(const SearchedField&, Scoring)>& weigh) {
  if (fields.empty()) return none_weight("unmapped fields");
  std::vector<WeightPtr> weights;
  for (const BoostedField& one : fields) {
    weights.push_back(leniently(lenient, one.field, [&] { return weigh(one.field, scoring.boosted(one.boost)); }));
  }
  return best_of(std::move(weights), tie_breaker);
}

}  // namespace troupe
