#include <absl/strings/str_join.h>

#include "base/number_text.hpp"
#include "search/scoring/clauses.hpp"
#include "search/scoring/disjunction_scorer.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

/// Matches as a disjunction does; the best clause scores in full, and the others by `tie_breaker`.
class DisMaxScorer final : public DisjunctionScorer {
 public:
  DisMaxScorer(std::vector<ScorerPtr> clauses, float tie_breaker)
      : DisjunctionScorer(std::move(clauses), 1), tie_breaker_(tie_breaker) {}

  void score(std::span<const DocId> docs, float* scores) override {
    parts_.assign(docs.size(), {});
    for (Clause& clause : clauses_) {
      clause.scorer->score_anywhere(docs, scores);
      for (std::size_t i = 0; i < docs.size(); ++i) parts_[i].add(scores[i]);
      pacer_.tick(1 + docs.size() / 4);
    }
    for (std::size_t i = 0; i < docs.size(); ++i) scores[i] = parts_[i].score(tie_breaker_);
  }

  float max_score(DocId base) override {
    return bound([&](Scorer& clause) { return clause.max_score(base); });
  }

  float best_score() override {
    return bound([](Scorer& clause) { return clause.best_score(); });
  }

  void prospect(const Prospect& search) override {
    const auto order = by_strength();
    double all = 0;
    for (const auto& [best, clause] : order) all += best;
    for (const auto& [best, clause] : order) {
      // In a document's best clause, that is: the others add no more than their bounds, nor than it.
      const double others = (all - best) * tie_breaker_;
      const auto needed = [&](DocId doc) {
        const double wanted = search.needed(doc);
        return tie_breaker_ == 0 ? wanted : std::max(score_needed(wanted, others), share_of(wanted));
      };
      if (needed(search.from) > best) continue;
      const auto take = [&](ScoredDocs& docs) {
        if (tie_breaker_ != 0) score(docs.doc_span(), docs.scores.data());
        search.take(docs);
      };
      clause->prospect({search.from, search.to, search.live, needed, take, search.room});
    }
  }

  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    const double share = share_of(min_score);
    DocWindow promising(candidates.base);
    for (Clause& clause : clauses_) {
      clause.scorer->top(candidates, share, out);
      for (const DocId doc : out.doc_span()) promising.set(doc);
      pacer_.tick(4 + out.size / 4);
    }
    out.size = promising.to_docs(out.docs);
    if (out.size != 0) score(out.doc_span(), out.scores.data());
    out.keep_at_least(min_score);
  }

 private:
  struct Parts {
    void add(float score) {
      others += std::max(std::min(score, best), 0.0F);
      best = std::max(best, score);
    }
    float score(float tie_breaker) const { return static_cast<float>(best + others * tie_breaker); }

    float best = no_match;
    double others = 0;
  };

  /// What the best clause of a document with that score gives at least.
  double share_of(double score) const {
    return score_needed(score, 0) / (1 + tie_breaker_ * static_cast<double>(clauses_.size() - 1));
  }

  float bound(absl::FunctionRef<float(Scorer&)> of_clause) {
    Parts bounds;
    for (Clause& clause : clauses_) bounds.add(of_clause(*clause.scorer));
    return bounds.best == unbounded_score ? unbounded_score : bounds.score(tie_breaker_);
  }

  float tie_breaker_;
  std::vector<Parts> parts_;
};

class DisMaxWeight final : public Weight {
 public:
  DisMaxWeight(std::vector<WeightPtr> queries, float tie_breaker)
      : queries_(std::move(queries)), tie_breaker_(tie_breaker) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    std::vector<ScorerPtr> scorers = scorers_of(queries_, segment);
    if (scorers.size() < 2 || tie_breaker_ == 1) return at_least(1, std::move(scorers));
    return std::make_unique<DisMaxScorer>(std::move(scorers), tie_breaker_);
  }

  std::string describe() const override {
    const auto append = [](std::string* out, const WeightPtr& query) { *out += describe_clause(*query); };
    return "(" + absl::StrJoin(queries_, " | ", append) + (tie_breaker_ == 0 ? ")" : ")~" + java_text(tie_breaker_));
  }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    std::vector<Explanation> details;
    for (const WeightPtr& query : queries_) {
      if (Explanation why = query->explain(segment, doc); why.matched) details.push_back(std::move(why));
    }
    if (details.empty()) return Explanation::mismatch("No matching clause");
    const std::string title =
        tie_breaker_ == 0 ? "max of:" : "max plus " + java_text(tie_breaker_) + " times others of:";
    return Explanation::match(score_of(segment, doc), title, details);
  }

  void visit(TermVisitor& visitor) const override {
    for (const WeightPtr& query : queries_) query->visit(visitor);
  }

 private:
  std::vector<WeightPtr> queries_;
  float tie_breaker_;
};

}  // namespace

WeightPtr dis_max_weight(std::vector<WeightPtr> queries, float tie_breaker) {
  if (queries.size() == 1) return queries[0];
  return std::make_shared<DisMaxWeight>(std::move(queries), tie_breaker);
}

}  // namespace troupe
