// Weights that match what another does, and score or show it differently.

#include "base/error.hpp"
#include "search/scoring/description.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

/// Leaves all that concerns matching to another scorer.
template <class Base>
class Wrapping : public Base {
 public:
  template <class... Args>
  explicit Wrapping(ScorerPtr inner, Args... args) : Base(args...), inner_(std::move(inner)) {}

  void match(DocWindow& docs) override { inner_->match(docs); }
  void add_matches(const DocWindow& candidates, DocWindow& out) override { inner_->add_matches(candidates, out); }
  std::uint64_t cost() const override { return inner_->cost(); }
  DocId next_candidate(DocId from) override { return inner_->next_candidate(from); }
  void approximate(DocWindow& docs) override { inner_->approximate(docs); }
  bool approximates() const override { return inner_->approximates(); }
  std::optional<std::uint32_t> count() const override { return inner_->count(); }
  std::uint32_t least_count() const override { return inner_->least_count(); }

 protected:
  ScorerPtr inner_;
};

class ConstantWeight final : public Weight {
 public:
  ConstantWeight(WeightPtr filter, float score) : filter_(std::move(filter)), score_(score) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    ScorerPtr inner = filter_->scorer(segment);
    return inner == nullptr ? nullptr : std::make_unique<Wrapping<ConstantScorer>>(std::move(inner), score_);
  }
  std::string describe() const override { return with_boost("ConstantScore(" + filter_->describe() + ")", score_); }
  void visit(TermVisitor& visitor) const override { visitor.boosted(*filter_, score_); }

 private:
  WeightPtr filter_;
  float score_;
};

class BoostingScorer final : public Wrapping<Scorer> {
 public:
  BoostingScorer(ScorerPtr positive, ScorerPtr negative, float factor)
      : Wrapping(std::move(positive)), negative_(std::move(negative)), factor_(factor) {}

  void score(std::span<const DocId> docs, float* scores) override {
    inner_->score(docs, scores);
    demote(docs, scores);
  }

  float max_score(DocId base) override { return inner_->max_score(base) * std::max(factor_, 1.0F); }

  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override {
    inner_->top(candidates, factor_ <= 1 ? min_score : 0, out);
    if (out.size != 0) demote(out.doc_span(), out.scores.data());
    out.keep_at_least(min_score);
  }

 private:
  void demote(std::span<const DocId> docs, float* scores) {
    DocWindow demoted = DocWindow::of(docs);
    negative_->match(demoted);
    for (std::size_t i = 0; i < docs.size(); ++i) {
      if (scores[i] != no_match && demoted.test(docs[i])) scores[i] *= factor_;
    }
  }

  ScorerPtr negative_;
  float factor_;
};

class BoostingWeight final : public Weight {
 public:
  BoostingWeight(WeightPtr positive, WeightPtr negative, float factor)
      : positive_(std::move(positive)), negative_(std::move(negative)), factor_(factor) {}

  ScorerPtr scorer(const SegmentView& segment) const override {
    ScorerPtr positive = positive_->scorer(segment);
    ScorerPtr negative = positive == nullptr ? nullptr : negative_->scorer(segment);
    if (negative == nullptr) return positive;
    return std::make_unique<BoostingScorer>(std::move(positive), std::move(negative), factor_);
  }

  std::string describe() const override {
    return fmt::format("FunctionScoreQuery({}, scored by boost(queryboost(score({}))^{}))", positive_->describe(),
                       negative_->describe(), java_text(factor_));
  }

  Explanation explain(const SegmentView& segment, DocId doc) const override {
    Explanation positive = positive_->explain(segment, doc);
    if (!positive.matched || negative_->score_of(segment, doc) == no_match) return positive;
    const float score = positive.score() * factor_;
    return Explanation::match(score, "weight(" + describe() + "), product of:",
                              {std::move(positive), Explanation::match(factor_, "Matched boosting query")});
  }

  void visit(TermVisitor& visitor) const override { positive_->visit(visitor); }

 private:
  WeightPtr positive_;
  WeightPtr negative_;
  float factor_;
};

/// Matches and scores as another weight does.
class RestatedWeight : public Weight {
 public:
  explicit RestatedWeight(WeightPtr inner) : inner_(std::move(inner)) {}

  ScorerPtr scorer(const SegmentView& segment) const final { return inner_->scorer(segment); }
  const Weight& underlying() const final { return inner_->underlying(); }
  std::string describe() const override { return inner_->describe(); }
  Explanation explain(const SegmentView& segment, DocId doc) const override { return inner_->explain(segment, doc); }
  void visit(TermVisitor& visitor) const override { inner_->visit(visitor); }

 private:
  WeightPtr inner_;
};

class HighlightedAsWeight final : public RestatedWeight {
 public:
  HighlightedAsWeight(WeightPtr inner, WeightPtr shown) : RestatedWeight(std::move(inner)), shown_(std::move(shown)) {}

  void visit(TermVisitor& visitor) const override { shown_->visit(visitor); }

 private:
  WeightPtr shown_;
};

class DescribedAsWeight final : public RestatedWeight {
 public:
  DescribedAsWeight(WeightPtr inner, std::string description)
      : RestatedWeight(std::move(inner)), description_(std::move(description)) {}

  std::string describe() const override { return description_; }

  /// The details of a match name only terms that the document has.
  Explanation explain(const SegmentView& segment, DocId doc) const override {
    Explanation why = RestatedWeight::explain(segment, doc);
    if (!why.matched) return Explanation::mismatch("no matching term");
    return Explanation::match(why.score(), fmt::format("weight({} in {}), result of:", description_, doc),
                              std::move(why.details));
  }

 private:
  std::string description_;
};

}  // namespace

WeightPtr highlighted_as(WeightPtr weight, WeightPtr shown) {
  return std::make_shared<HighlightedAsWeight>(std::move(weight), std::move(shown));
}

WeightPtr described_as(WeightPtr weight, std::string description) {
  return std::make_shared<DescribedAsWeight>(std::move(weight), std::move(description));
}

WeightPtr constant_weight(WeightPtr filter, float score) {
  return std::make_shared<ConstantWeight>(std::move(filter), score);
}

WeightPtr boosting_weight(WeightPtr positive, WeightPtr negative, float negative_boost) {
  return std::make_shared<BoostingWeight>(std::move(positive), std::move(negative), negative_boost);
}

}  // namespace troupe
