#include "search/query/terms/term_expansion.hpp"

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "search/query/limits.hpp"
#include "search/scoring/description.hpp"

namespace troupe {
namespace {

class FuzzySelector final : public TermSelector {
 public:
  explicit FuzzySelector(FuzzyTerms terms) : fuzzy(std::move(terms)) {}

  void select(const TermDictionary& terms, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    fuzzy.select(terms, [&](TermDictionary::Cursor& cursor, FuzzyTerms::Match) { take(cursor); });
  }
  void select_in(const SegmentField& field, const std::function<void(TermDictionary::Cursor&)>& take) const override {
    fuzzy.select_in(field, [&](TermDictionary::Cursor& cursor, FuzzyTerms::Match) { take(cursor); });
  }
  bool accepts(std::string_view term) const override { return fuzzy.match(term).has_value(); }

  FuzzyTerms fuzzy;
};

}  // namespace

std::optional<TermRewrite> TermRewrite::take(JsonFields& fields, std::string_view key) {
  const std::optional<std::string> name = fields.take_string(key);
  if (!name) return std::nullopt;
  if (name == "constant_score" || name == "constant_score_blended" || name == "constant_score_boolean") {
    return TermRewrite{.blended = name == "constant_score_blended"};
  }
  if (name == "scoring_boolean") return TermRewrite{Method::scoring};
  static constexpr std::pair<std::string_view, Method> sized[] = {
      {"top_terms_", Method::top_terms},
      {"top_terms_boost_", Method::top_terms_boost},
      {"top_terms_blended_freqs_", Method::top_terms_blended}};
  for (const auto& [prefix, method] : sized) {
    if (!name->starts_with(prefix)) continue;
    if (const auto size = parse_number<std::uint32_t>(name->substr(prefix.size()))) return TermRewrite{method, *size};
  }
  throw illegal_argument("Failed to parse rewrite_method [{}]", *name);
}

struct TermExpansion::Candidate {
  std::string term;
  float likeness;
  TermStatistics statistics;
};

TermExpansion::TermExpansion(std::shared_ptr<const TermSelector> selector) : selector_(std::move(selector)) {}

TermExpansion::TermExpansion(FuzzyTerms fuzzy) {
  auto selector = std::make_shared<FuzzySelector>(std::move(fuzzy));
  fuzzy_ = &selector->fuzzy;
  selector_ = std::move(selector);
}

std::vector<TermExpansion::Candidate> TermExpansion::best(ShardContext& shard, const FieldType& field,
                                                          std::uint32_t size) const {
  // Best first. The worst entry only ever improves, so a term that stays has been counted in every segment.
  std::map<std::pair<float, std::string>, TermStatistics> ranking;
  const std::uint32_t limit = max_clause_count(shard);
  const std::uint32_t kept = size == UINT32_MAX ? size : std::min(size, limit);
  const auto offer = [&](TermDictionary::Cursor& cursor, float likeness) {
    TermStatistics& sum = ranking[{-likeness, std::string(cursor.term())}];
    sum.doc_freq += cursor.info().doc_freq;
    sum.total_freq += cursor.info().total_freq;
    if (ranking.size() > kept) ranking.erase(std::prev(ranking.end()));
    if (ranking.size() > limit) throw too_many_clauses(shard);
  };
  for (const SegmentView& view : shard.snapshot().segments()) {
    const SegmentField* stored = view.segment->field(field.name());
    if (stored == nullptr) continue;
    if (fuzzy_ != nullptr) {
      fuzzy_->select_in(*stored, [&](auto& cursor, FuzzyTerms::Match match) { offer(cursor, match.similarity); });
    } else {
      selector_->select_in(*stored, [&](auto& cursor) { offer(cursor, 1); });
    }
  }
  std::vector<Candidate> candidates;
  candidates.reserve(ranking.size());
  for (const auto& [rank, sum] : ranking) candidates.push_back({rank.second, std::max(0.0F, -rank.first), sum});
  return candidates;
}

std::vector<std::string> TermExpansion::best_terms(ShardContext& shard, const FieldType& field,
                                                   std::uint32_t size) const {
  std::vector<std::string> terms;
  for (Candidate& candidate : best(shard, field, size)) terms.push_back(std::move(candidate.term));
  return terms;
}

WeightPtr TermExpansion::weigh(ShardContext& shard, const FieldType& field, TermRewrite rewrite, Scoring scoring,
                               std::string description) const {
  using Method = TermRewrite::Method;
  if (rewrite.method == Method::constant) {
    count_clauses(shard);
    return selected_terms_weight(field.name(), selector_, scoring.boost, std::move(description));
  }
  std::vector<Candidate> candidates = best(shard, field, rewrite.size);
  count_clauses(shard, candidates.size());
  TermStatistics blended;
  for (const Candidate& candidate : candidates) {
    blended.doc_freq = std::max(blended.doc_freq, candidate.statistics.doc_freq);
    blended.total_freq += candidate.statistics.total_freq;
  }
  BoolClauses clauses;
  for (Candidate& candidate : candidates) {
    const Scoring own = scoring.boosted(candidate.likeness);
    if (rewrite.method == Method::top_terms_boost) {
      clauses.should.push_back(constant_weight(term_weight(shard, field, candidate.term, Scoring::none()), own.boost));
      continue;
    }
    const TermStatistics statistics = shard.term_statistics(
        field.name(), candidate.term, rewrite.method == Method::top_terms_blended ? blended : candidate.statistics);
    clauses.should.push_back(term_weight(shard, field, std::move(candidate.term), own, &statistics));
  }
  WeightPtr weight = bool_weight(std::move(clauses));
  if (shard.shows_expansions) return weight;
  return described_as(std::move(weight), with_boost(std::move(description), scoring.boost));
}

TermRange prefix_range(std::string prefix) {
  // No UTF-8 holds this byte.
  std::string end = prefix + '\xff';
  return {std::move(prefix), std::move(end)};
}

TermStatistics own_term_statistics(const ShardContext& shard, const std::string& field, std::string_view term) {
  TermStatistics sum;
  for (const SegmentView& view : shard.snapshot().segments()) {
    const SegmentField* stored = view.segment->field(field);
    if (const auto info = stored == nullptr ? std::nullopt : stored->terms().find(term)) {
      sum.doc_freq += info->doc_freq;
      sum.total_freq += info->total_freq;
    }
  }
  return sum;
}

}  // namespace troupe
