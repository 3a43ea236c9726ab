#include <cmath>
#include <vector>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "search/script/functions/score_function.hpp"

namespace troupe {
namespace {

class FunctionScorer final : public Scorer {
 public:
  FunctionScorer(ScorerPtr query, SegmentFunctionPtr function, std::optional<float> min_score)
      : query_(std::move(query)), function_(std::move(function)), min_score_(min_score) {}

  void match(DocWindow& docs) override {
    if (!min_score_) return query_->match(docs);
    top(docs, 0, *matches_);
    docs.clear();
    for (const DocId doc : matches_->doc_span()) docs.set(doc);
  }

  void score(std::span<const DocId> docs, float* scores) override {
    top(DocWindow::of(docs), 0, *matches_);
    matches_->scores_of(docs, scores);
  }

  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    min_score = std::max(min_score, min_score_.value_or(0));
    const float needed = min_score > 0 ? needed_of_query(candidates, min_score) : 0;
    out.size = 0;
    if (needed != unbounded_score) query_->top(candidates, needed, out);
    if (out.size == 0) return;
    values_.resize(out.size);
    function_->compute(out.doc_span(), out.scores.data(), values_.data());
    std::copy(values_.begin(), values_.end(), out.scores.begin());
    out.keep_at_least(min_score);
  }

  std::uint64_t cost() const override { return query_->cost(); }
  DocId next_candidate(DocId from) override { return query_->next_candidate(from); }
  void approximate(DocWindow& docs) override { query_->approximate(docs); }
  bool approximates() const override { return min_score_ || query_->approximates(); }
  std::optional<std::uint32_t> count() const override { return min_score_ ? std::nullopt : query_->count(); }
  std::uint32_t least_count() const override { return min_score_ ? 0 : query_->least_count(); }

 private:
  /// A score of the query below which none of `candidates` reaches `min_score`.
  float needed_of_query(const DocWindow& candidates, float min_score) {
    function_->enter(candidates);
    const auto loses = [&](double value) { return static_cast<float>(value * (1 + 1e-12)) < min_score; };
    const double at_zero = function_->greatest(0);
    if (!loses(at_zero)) return 0;
    const float most = query_->max_score(candidates.base);
    float score = std::isfinite(most) ? most : min_score;
    double value = function_->greatest(score);
    if (loses(value)) return std::isfinite(most) ? unbounded_score : score;
    // Most functions are linear in the score, so the first guess holds.
    for (int guess = 0; guess < 3 && std::isfinite(value); ++guess) {
      score *= static_cast<float>((min_score - at_zero) / (value - at_zero) * (guess == 0 ? 0.999 : 0.8));
      value = function_->greatest(score);
      if (loses(value)) return score;
    }
    return 0;
  }

  ScorerPtr query_;
  SegmentFunctionPtr function_;
  std::optional<float> min_score_;
  std::unique_ptr<ScoredDocs> matches_ = std::make_unique_for_overwrite<ScoredDocs>();
  std::vector<double> values_;
};

class FunctionWeight final : public Weight {
 public:
  FunctionWeight(WeightPtr query, ScoreFunction function, std::optional<float> min_score, std::string name)
      : query_(std::move(query)), function_(std::move(function)), min_score_(min_score), name_(std::move(name)) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    ScorerPtr query = query_->scorer(segment);
    return query == nullptr ? nullptr
                            : std::make_unique<FunctionScorer>(std::move(query), function_.open(segment), min_score_);
  }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    Explanation query = query_->explain(segment, doc);
    if (!query.matched) return query;
    const auto value = static_cast<float>(function_.value_of(segment, doc, query.score()));
    Explanation scored = function_.explain(segment, doc, value, query);
    if (value >= min_score_.value_or(0)) return scored;
    return Explanation::mismatch(fmt::format("Score value is too low, expected at least {} but got {}",
                                             java_text(*min_score_), java_text(value)),
                                 {scored});
  }

  std::string describe() const override { return fmt::format("{} ({})", name_, query_->describe()); }
  void visit(TermVisitor& visitor) const override { query_->visit(visitor); }

 private:
  WeightPtr query_;
  ScoreFunction function_;
  std::optional<float> min_score_;
  std::string name_;
};

}  // namespace

WeightPtr function_weight(WeightPtr query, ScoreFunction function, std::optional<float> min_score, std::string name) {
  return std::make_shared<FunctionWeight>(std::move(query), std::move(function), min_score, std::move(name));
}

}  // namespace troupe
