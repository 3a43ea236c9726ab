#include <absl/strings/str_join.h>

#include "base/error.hpp"
#include "base/pacing.hpp"
#include "search/scoring/clauses.hpp"
#include "search/scoring/conjunction_scorer.hpp"
#include "search/scoring/disjunction_scorer.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

class BoolWeight final : public Weight {
 public:
  explicit BoolWeight(BoolClauses clauses) : clauses_(std::move(clauses)) {
    const bool only_optional = clauses_.must.empty() && clauses_.filter.empty();
    minimum_ = std::max<std::uint32_t>(clauses_.minimum_should_match, only_optional ? 1 : 0);
  }

  ScorerPtr scorer(const SegmentView& segment) const override {
    ConjunctionScorer::Clauses all{scorers_of(clauses_.must, segment)};
    if (all.must.size() < clauses_.must.size()) return nullptr;
    all.filter = scorers_of(clauses_.filter, segment);
    if (all.filter.size() < clauses_.filter.size()) return nullptr;
    std::vector<ScorerPtr> should;
    add_alternatives(segment, should);
    if (should.size() < minimum_) return nullptr;
    if (should.size() == minimum_) {
      std::ranges::move(should, std::back_inserter(all.must));
    } else if (minimum_ > 0) {
      all.must.push_back(at_least(minimum_, std::move(should)));
    } else {
      all.optional = at_least(1, std::move(should));
    }
    all.excluded = at_least(1, scorers_of(clauses_.must_not, segment));

    // A filter that takes the whole segment, as a time range often does, has nothing to say.
    const DocId doc_count = segment.segment->doc_count();
    for (std::size_t i = all.filter.size(); i-- > 0 && all.must.size() + all.filter.size() > 1;) {
      if (all.filter[i]->count() == doc_count) all.filter.erase(all.filter.begin() + i);
    }
    if (all.must.size() == 1 && all.filter.empty() && !all.optional && !all.excluded) return std::move(all.must[0]);
    return std::make_unique<ConjunctionScorer>(std::move(all), doc_count);
  }

  std::string describe() const override {
    std::vector<std::string> parts;
    for (const auto& [sign, weights] :
         {std::pair("+", &clauses_.must), {"-", &clauses_.must_not}, {"", &clauses_.should}, {"#", &clauses_.filter}}) {
      for (const WeightPtr& weight : *weights) parts.push_back(sign + describe_clause(*weight));
    }
    const std::string list = absl::StrJoin(parts, " ");
    return clauses_.minimum_should_match == 0 ? list : fmt::format("({})~{}", list, clauses_.minimum_should_match);
  }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    std::vector<Explanation> details;
    bool failed = false;
    const auto fail = [&](std::string_view how, const Weight& clause, Explanation why) {
      details.push_back(Explanation::mismatch(fmt::format("{} clause ({})", how, clause.describe()), {std::move(why)}));
      failed = true;
    };
    for (const WeightPtr& clause : clauses_.must) {
      Explanation why = clause->explain(segment, doc);
      why.matched ? details.push_back(std::move(why)) : fail("no match on required", *clause, std::move(why));
    }
    for (const WeightPtr& clause : clauses_.must_not) {
      if (auto why = clause->explain(segment, doc); why.matched) fail("match on prohibited", *clause, std::move(why));
    }
    std::uint32_t matched = 0;
    for (const WeightPtr& clause : clauses_.should) {
      if (auto why = clause->explain(segment, doc); why.matched)
        matched += details.emplace_back(std::move(why)).matched;
    }
    for (const WeightPtr& clause : clauses_.filter) {
      Explanation why = clause->explain(segment, doc);
      if (!why.matched) {
        fail("no match on required", *clause, std::move(why));
        continue;
      }
      details.push_back(Explanation::match(
          0, "match on required clause, product of:", {Explanation::match(0, "# clause"), std::move(why)}));
    }
    if (failed) return Explanation::mismatch("Failure to meet condition(s) of required/prohibited clause(s)", details);
    if (details.empty()) return Explanation::mismatch("No matching clauses");
    if (matched < minimum_) {
      return Explanation::mismatch(fmt::format("Failure to match minimum number of optional clauses: {}", minimum_),
                                   details);
    }
    return Explanation::match(score_of(segment, doc), "sum of:", details);
  }

  void visit(TermVisitor& visitor) const override {
    for (const auto* weights : {&clauses_.must, &clauses_.should, &clauses_.filter}) {
      for (const WeightPtr& weight : *weights) weight->visit(visitor);
    }
  }

 private:
  /// The scorers of `should`. Where one match is enough, a plain disjunction among them gives its own clauses, so that
  /// pruning sees every term.
  void add_alternatives(const SegmentView& segment, std::vector<ScorerPtr>& out) const {
    for (const WeightPtr& clause : paced(clauses_.should, 16)) {
      const auto* const inner = minimum_ <= 1 ? dynamic_cast<const BoolWeight*>(&clause->underlying()) : nullptr;
      if (inner != nullptr && inner->is_plain_disjunction()) {
        inner->add_alternatives(segment, out);
      } else if (ScorerPtr scorer = clause->scorer(segment)) {
        out.push_back(std::move(scorer));
      }
    }
  }

  bool is_plain_disjunction() const {
    return minimum_ == 1 && clauses_.must.empty() && clauses_.filter.empty() && clauses_.must_not.empty();
  }

  BoolClauses clauses_;
  std::uint32_t minimum_;
};

}  // namespace

std::vector<ScorerPtr> scorers_of(std::span<const WeightPtr> weights, const SegmentView& segment) {
  std::vector<ScorerPtr> scorers;
  for (const WeightPtr& weight : paced(weights, 16)) {
    if (ScorerPtr scorer = weight->scorer(segment)) scorers.push_back(std::move(scorer));
  }
  return scorers;
}

ScorerPtr at_least(std::uint32_t minimum, std::vector<ScorerPtr> scorers) {
  if (scorers.size() < minimum) return nullptr;
  if (scorers.size() == 1) return std::move(scorers[0]);
  return std::make_unique<DisjunctionScorer>(std::move(scorers), minimum);
}

std::string describe_clause(const Weight& clause) {
  return dynamic_cast<const BoolWeight*>(&clause) != nullptr ? "(" + clause.describe() + ")" : clause.describe();
}

WeightPtr bool_weight(BoolClauses clauses) {
  if (clauses.filter.empty() && clauses.must_not.empty() && clauses.must.size() + clauses.should.size() == 1 &&
      clauses.minimum_should_match <= clauses.should.size()) {
    return clauses.must.empty() ? clauses.should[0] : clauses.must[0];
  }
  return std::make_shared<BoolWeight>(std::move(clauses));
}

}  // namespace troupe
