#include "search/scoring/conjunction_scorer.hpp"

namespace troupe {

DocId next_common_candidate(std::span<Scorer* const> scorers, DocId from, Pacer& pacer) {
  // Until all agree on a window.
  for (DocId agreed = no_more_docs; DocWindow::base_of(from) != agreed; pacer.tick(scorers.size())) {
    agreed = DocWindow::base_of(from);
    for (Scorer* scorer : scorers) {
      from = scorer->next_candidate(from);
      if (from == no_more_docs) return from;
    }
  }
  return from;
}

ConjunctionScorer::ConjunctionScorer(Clauses clauses, DocId doc_count) : clauses_(std::move(clauses)) {
  const auto by_cost = [](const auto& scorer) { return scorer->cost(); };
  for (std::vector<ScorerPtr>* list : {&clauses_.must, &clauses_.filter}) {
    std::ranges::sort(*list, {}, by_cost);
    for (const ScorerPtr& scorer : *list) required_.push_back(scorer.get());
  }
  scoring_.assign(required_.begin(), required_.begin() + clauses_.must.size());
  if (clauses_.optional != nullptr) scoring_.push_back(clauses_.optional.get());
  bounds_after_.resize(scoring_.size());
  std::ranges::sort(required_, {}, by_cost);
  dense_ = required_.size() > 1 && required_[0]->cost() > doc_count / 16;
  approximates_ = std::ranges::any_of(required_, &Scorer::approximates) ||
                  (clauses_.excluded != nullptr && clauses_.excluded->approximates());
}

void ConjunctionScorer::approximate(DocWindow& docs) {
  for (Scorer* scorer : required_) {
    scorer->approximate(docs);
    if (docs.none()) return;
    pacer_.tick(8);
  }
  if (clauses_.excluded != nullptr && !clauses_.excluded->approximates()) apply_filters(clauses_.filter.size(), docs);
}

void ConjunctionScorer::match(DocWindow& docs) {
  approximate(docs);
  if (!approximates_) return;
  for (Scorer* scorer : required_) {
    if (scorer->approximates() && !docs.none()) scorer->match(docs);
  }
  if (clauses_.excluded != nullptr && clauses_.excluded->approximates()) apply_filters(clauses_.filter.size(), docs);
}

void ConjunctionScorer::apply_filters(std::size_t first, DocWindow& docs) {
  for (std::size_t i = first; i < clauses_.filter.size() && !docs.none(); ++i, pacer_.tick(8)) {
    clauses_.filter[i]->match(docs);
  }
  if (clauses_.excluded == nullptr || docs.none()) return;
  DocWindow excluded = docs;
  clauses_.excluded->match(excluded);
  docs.subtract(excluded);
}

void ConjunctionScorer::score(std::span<const DocId> docs, float* scores) {
  top(DocWindow::of(docs), 0, lazily(scored_));
  scored_->scores_of(docs, scores);
}

DocId ConjunctionScorer::next_candidate(DocId from) { return next_common_candidate(required_, from, pacer_); }

float ConjunctionScorer::max_score(DocId base) {
  double sum = 0;
  for (std::size_t i = scoring_.size(); i-- > 0;) {
    bounds_after_[i] = sum;
    sum += scoring_[i]->max_score(base);
  }
  return static_cast<float>(sum);
}

void ConjunctionScorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  out.size = 0;
  if (min_score > 0 && max_score(candidates.base) < min_score) return;
  const auto needed_after = [&](std::size_t i) { return score_needed(min_score, bounds_after_[i]); };

  // Filters that are rarer than what proposes documents go before it, the others after the scoring.
  DocWindow narrowed = candidates;
  if (dense_) approximate(narrowed);
  std::size_t applied = 0;
  for (; applied < clauses_.filter.size(); ++applied) {
    Scorer& filter = *clauses_.filter[applied];
    if (dense_ && !filter.approximates()) continue;
    if (narrowed.none() || (!clauses_.must.empty() && filter.cost() > clauses_.must[0]->cost())) break;
    filter.match(narrowed);
  }
  if (narrowed.none()) return;

  if (!clauses_.must.empty() || min_score > 0) {
    scoring_[0]->top(narrowed, needed_after(0), out);
  } else {
    out.size = narrowed.to_docs(out.docs);
    std::fill_n(out.scores.begin(), out.size, 0);
    if (clauses_.optional != nullptr) clauses_.optional->score(out.doc_span(), out.scores.data());
    std::replace(out.scores.begin(), out.scores.begin() + out.size, no_match, 0.0F);
  }
  if (scoring_.size() > 1) {
    ScoreSums& sums = lazily(sums_);
    sums.start(out);
    for (std::size_t i = 1; i < scoring_.size() && out.size != 0; ++i, pacer_.tick(1 + out.size / 4)) {
      sums.add(*scoring_[i], i < clauses_.must.size(), needed_after(i), out);
    }
    sums.finish(min_score, out);
  } else {
    out.keep_at_least(min_score);
  }

  if (out.size == 0 || (applied == clauses_.filter.size() && clauses_.excluded == nullptr)) return;
  DocWindow survivors = DocWindow::of(out.doc_span());
  apply_filters(applied, survivors);
  out.keep_within(survivors);
}

}  // namespace troupe
