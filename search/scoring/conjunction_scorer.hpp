#pragma once

#include <memory>
#include <vector>

#include "base/fiber.hpp"
#include "search/scoring/score_sums.hpp"

namespace troupe {

/// `Scorer::next_candidate` for documents that must match all of `scorers`.
DocId next_common_candidate(std::span<Scorer* const> scorers, DocId from, Pacer& pacer);

/// Matches what all its required clauses match and its excluded one does not, rarest clause first.
///
/// For the best hits, the rarest scoring clause proposes documents that could make it if all others gave their bound;
/// the others are then asked in turn, and a document is dropped as soon as it can no longer make it.
class ConjunctionScorer final : public Scorer {
 public:
  /// At least one of `must` and `filter` is not empty.
  struct Clauses {
    std::vector<ScorerPtr> must;
    std::vector<ScorerPtr> filter;
    /// These may be null. The optional clause only adds to the score.
    ScorerPtr optional;
    ScorerPtr excluded;
  };

  ConjunctionScorer(Clauses clauses, DocId doc_count);

  void match(DocWindow& docs) override;
  void score(std::span<const DocId> docs, float* scores) override;
  std::uint64_t cost() const override { return required_[0]->cost(); }
  DocId next_candidate(DocId from) override;
  void approximate(DocWindow& docs) override;
  bool approximates() const override { return approximates_; }
  float max_score(DocId base) override;
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override;
  void score_anywhere(std::span<const DocId> docs, float* scores) override;
  float best_score() override;
  bool can_prospect() const override;
  void prospect(const Prospect& search) override;

 private:
  /// Keeps what the filters from `first` on match and the excluded clause does not.
  void apply_filters(std::size_t first, DocWindow& docs);

  /// The same for all filters, and documents in any windows.
  void apply_filters(ScoredDocs& docs);
  /// Sets `bounds_after_`, and returns the bound of the whole.
  float sum_bounds(absl::FunctionRef<float(Scorer&)> bound_of);
  /// Adds the scores of all scoring clauses but the first, and drops what cannot reach `min_score`.
  ScoreSums& add_other_scores(double min_score, ScoredDocs& docs);

  /// Each list is ordered by cost.
  Clauses clauses_;
  std::vector<Scorer*> required_;
  /// Those of `must`, then the optional one, with the sums of the bounds of those that follow each.
  std::vector<Scorer*> scoring_;
  std::vector<double> bounds_after_;
  /// Whether even the rarest clause is so common that intersecting bitsets beats looking documents up.
  bool dense_ = false;
  bool approximates_ = false;
  std::unique_ptr<ScoreSums> sums_;
  std::unique_ptr<ScoredDocs> scored_;
  Pacer pacer_;
};

}  // namespace troupe
