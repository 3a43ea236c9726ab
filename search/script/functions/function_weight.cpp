#include <vector>

#include "base/error.hpp"
#include "base/number_text.hpp"
#include "search/script/functions/score_function.hpp"

namespace troupe {
namespace {

class FunctionScorer final : public Scorer {
 public:
  FunctionScorer(ScorerPtr query, ScoreFunction::OnSegment function, std::optional<float> min_score)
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
    query_->top(candidates, 0, out);
    if (out.size == 0) return;
    values_.resize(out.size);
    function_(out.doc_span(), out.scores.data(), values_.data());
    std::copy(values_.begin(), values_.end(), out.scores.begin());
    out.keep_at_least(std::max(min_score, min_score_.value_or(0)));
  }

  std::uint64_t cost() const override { return query_->cost(); }
  DocId next_candidate(DocId from) override { return query_->next_candidate(from); }
  void approximate(DocWindow& docs) override { query_->approximate(docs); }
  bool approximates() const override { return min_score_ || query_->approximates(); }
  std::optional<std::uint32_t> count() const override { return min_score_ ? std::nullopt : query_->count(); }

 private:
  ScorerPtr query_;
  ScoreFunction::OnSegment function_;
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
