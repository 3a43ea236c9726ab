#pragma once

#include <memory>
#include <vector>

#include "base/fiber.hpp"
#include "search/scoring/score_sums.hpp"

namespace troupe {

/// Matches what at least `minimum` of its clauses match, and sums their scores.
///
/// The best hits are found by block-max MAXSCORE. In each window, the clauses whose bounds together stay below the
/// score asked for cannot make a hit alone. Only the others, the essential ones, propose documents; the rest are asked
/// about those, the strongest first, and a document is dropped as soon as it can no longer make it. When it prospects,
/// each clause in turn proposes the documents in which it is the strongest, and the weaker ones are asked about those.
class DisjunctionScorer : public Scorer {
 public:
  DisjunctionScorer(std::vector<ScorerPtr> clauses, std::uint32_t minimum);

  void match(DocWindow& docs) override;
  void score(std::span<const DocId> docs, float* scores) override;
  std::uint64_t cost() const override { return cost_; }
  DocId next_candidate(DocId from) override;
  void approximate(DocWindow& docs) override;
  bool approximates() const override { return approximates_; }
  float max_score(DocId base) override;
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override;
  std::uint32_t least_count() const override;
  void score_anywhere(std::span<const DocId> docs, float* scores) override { score(docs, scores); }
  float best_score() override;
  bool can_prospect() const override;
  void prospect(const Prospect& search) override;

 protected:
  struct Clause {
    ScorerPtr scorer;
    float cost = 0;
    /// For the current window: the clause's bound, and the sum of the bounds of those before it.
    float bound = 0;
    double before = 0;
  };

  /// The clauses with their best scores, the strongest first.
  std::vector<std::pair<float, Scorer*>> by_strength();

  std::vector<Clause> clauses_;
  Pacer pacer_;

 private:
  /// Keeps the documents that enough clauses match, `exactly` or as they approximate.
  void count_clauses(DocWindow& docs, bool exactly);
  /// Orders the clauses for the window, and returns the index of the first essential one.
  std::size_t partition(DocId base, float min_score);
  void propose(std::size_t first_essential, const DocWindow& candidates, float min_score, ScoredDocs& out);

  std::uint32_t minimum_;
  std::uint64_t cost_ = 0;
  bool approximates_ = false;
  std::unique_ptr<ScoreSums> sums_;
  std::vector<DocWindow> digits_;
  std::vector<std::uint32_t> matched_;
};

}  // namespace troupe
