#pragma once

#include <algorithm>
#include <array>
#include <memory>

#include "search/scoring/scorer.hpp"

namespace troupe {

/// What a clause must score for the sum to reach `min_score` if the others give `rest`. It errs low, by more than
/// rounding could, so that a bound never drops a document that would have stayed.
inline double score_needed(double min_score, double rest) { return std::max(0.0, min_score * (1 - 1e-6) - rest); }

/// The running sums of a list of documents' clause scores, in doubles as Lucene keeps them, so that the order of the
/// clauses does not show in the result. Large and not initialised: see `lazily`.
struct ScoreSums {
  /// Starts from the scores that `docs` have.
  void start(const ScoredDocs& docs) { std::copy_n(docs.scores.begin(), docs.size, sums.begin()); }

  /// Adds a clause's scores, then drops the documents whose sum is below `needed`; if the clause is `required`, those
  /// that it does not match too.
  void add(Scorer& clause, bool required, double needed, ScoredDocs& docs) {
    clause.score_anywhere(docs.doc_span(), docs.scores.data());
    const float absent = required ? -unbounded_score : 0;
    std::uint32_t kept = 0;
    for (std::uint32_t i = 0; i < docs.size; ++i) {
      const double sum = sums[i] + (docs.scores[i] < 0 ? absent : docs.scores[i]);
      sums[kept] = sum;
      docs.docs[kept] = docs.docs[i];
      kept += sum >= needed ? 1 : 0;
    }
    docs.size = kept;
  }

  /// Gives `docs` values that are not below their sums, as `Scorer::prospect` wants.
  void round_up(ScoredDocs& docs) const {
    for (std::uint32_t i = 0; i < docs.size; ++i) docs.scores[i] = static_cast<float>(sums[i] * (1 + 2e-7));
  }

  /// Gives `docs` their sums as scores, and keeps those of at least `min_score`.
  void finish(float min_score, ScoredDocs& docs) const {
    std::copy_n(sums.begin(), docs.size, docs.scores.begin());
    if (min_score > 0) docs.keep_at_least(min_score);
  }

  std::array<double, DocWindow::size> sums;
};

/// Allocates a scorer's working memory when it is first needed. It is too large for a stack on which scorers nest.
template <class T>
T& lazily(std::unique_ptr<T>& memory) {
  if (memory == nullptr) memory = std::make_unique_for_overwrite<T>();
  return *memory;
}

}  // namespace troupe
