#include "search/scoring/scorer.hpp"

#include <algorithm>

#include "base/fiber.hpp"
#include "search/scoring/score_kernels.hpp"

namespace troupe {

void ScoredDocs::keep_at_least(float min_score) {
  size = compact_scores(min_score, docs.data(), {scores.data(), size});
}

void ScoredDocs::scores_of(std::span<const DocId> wanted, float* out) const {
  for (std::size_t i = 0, next = 0; i < wanted.size(); ++i)
    out[i] = next < size && docs[next] == wanted[i] ? scores[next++] : no_match;
}

void ScoredDocs::keep_within(const DocWindow& window) {
  if (size > DocWindow::word_count && window.count() == DocWindow::size) return;
  keep_if([&](DocId doc) { return window.test(doc); });
}

void Scorer::add_matches(const DocWindow& candidates, DocWindow& out) {
  DocWindow undecided = candidates;
  undecided.subtract(out);
  if (undecided.none()) return;
  match(undecided);
  out.unite(undecided);
}

void Scorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  DocWindow likely = candidates;
  approximate(likely);
  out.size = likely.to_docs(out.docs);
  if (out.size == 0) return;
  score(out.doc_span(), out.scores.data());
  out.keep_at_least(min_score);
}

void Scorer::score_anywhere(std::span<const DocId> docs, float* scores) {
  Pacer pacer;
  for (std::size_t first = 0, end = 0; first < docs.size(); first = end, pacer.tick(8)) {
    while (end < docs.size() && DocWindow::base_of(docs[end]) == DocWindow::base_of(docs[first])) ++end;
    score(docs.subspan(first, end - first), scores + first);
  }
}

void ConstantScorer::score(std::span<const DocId> docs, float* scores) {
  DocWindow matches = DocWindow::of(docs);
  match(matches);
  for (std::size_t i = 0; i < docs.size(); ++i) scores[i] = matches.test(docs[i]) ? score_ : no_match;
}

void ConstantScorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  out.size = 0;
  if (score_ < min_score) return;
  DocWindow matches = candidates;
  match(matches);
  out.size = matches.to_docs(out.docs);
  std::fill_n(out.scores.begin(), out.size, score_);
}

}  // namespace troupe
