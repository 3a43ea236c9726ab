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

void ConjunctionScorer::apply_filters(ScoredDocs& docs) {
  if (clauses_.filter.empty() && clauses_.excluded == nullptr) return;
  DocWindow passed(no_more_docs);
  const DocId* next = docs.docs.data();
  const DocId* const end = next + docs.size;
  docs.keep_if([&](DocId doc) {
    if (DocWindow::base_of(doc) != passed.base) {
      for (passed = DocWindow(doc); next != end && *next < passed.end(); ++next) passed.set(*next);
      apply_filters(0, passed);
    }
    return passed.test(doc);
  });
}

ScoreSums& ConjunctionScorer::add_other_scores(double min_score, ScoredDocs& docs) {
  ScoreSums& sums = lazily(sums_);
  sums.start(docs);
  for (std::size_t i = 1; i < scoring_.size() && docs.size != 0; ++i, pacer_.tick(1 + docs.size / 4))
    sums.add(*scoring_[i], i < clauses_.must.size(), score_needed(min_score, bounds_after_[i]), docs);
  return sums;
}

void ConjunctionScorer::score(std::span<const DocId> docs, float* scores) {
  ScoredDocs& scored = lazily(scored_);
  if (approximates_) {
    // A clause that is slow, or may fail, as a script, is shown only what `top` leaves for it.
    top(DocWindow::of(docs), 0, scored);
    return scored.scores_of(docs, scores);
  }
  scored.size = std::ranges::copy(docs, scored.docs.begin()).out - scored.docs.begin();
  std::fill_n(scored.scores.begin(), scored.size, 0);
  apply_filters(scored);
  ScoreSums& sums = lazily(sums_);
  sums.start(scored);
  for (std::size_t i = 0; i < scoring_.size() && scored.size != 0; ++i, pacer_.tick(1 + scored.size / 4))
    sums.add(*scoring_[i], i < clauses_.must.size(), 0, scored);
  sums.finish(0, scored);
  scored.scores_of(docs, scores);
}

void ConjunctionScorer::score_anywhere(std::span<const DocId> docs, float* scores) {
  approximates_ ? Scorer::score_anywhere(docs, scores) : score(docs, scores);
}

float ConjunctionScorer::best_score() {
  return sum_bounds([](Scorer& clause) { return clause.best_score(); });
}

bool ConjunctionScorer::can_prospect() const {
  // A filter that is much rarer than what would propose documents does better to lead.
  constexpr std::uint64_t much = 8;
  return !clauses_.must.empty() && scoring_[0]->can_prospect() && !approximates_ &&
         scoring_[0]->cost() <= much * cost() &&
         std::ranges::all_of(scoring_, [](Scorer* clause) { return clause->best_score() != unbounded_score; });
}

void ConjunctionScorer::prospect(const Prospect& search) {
  best_score();
  const auto needed = [&, rest = bounds_after_[0]](DocId doc) {
    return scoring_.size() == 1 ? search.needed(doc) : score_needed(search.needed(doc), rest);
  };
  const auto take = [&](ScoredDocs& docs) {
    if (scoring_.size() > 1) add_other_scores(search.needed(docs.docs[0]), docs).round_up(docs);
    apply_filters(docs);
    if (docs.size != 0) search.take(docs);
  };
  scoring_[0]->prospect({search.from, search.to, search.live, needed, take, search.room});
}

DocId ConjunctionScorer::next_candidate(DocId from) { return next_common_candidate(required_, from, pacer_); }

float ConjunctionScorer::max_score(DocId base) {
  return sum_bounds([&](Scorer& clause) { return clause.max_score(base); });
}

float ConjunctionScorer::sum_bounds(absl::FunctionRef<float(Scorer&)> bound_of) {
  double sum = 0;
  for (std::size_t i = scoring_.size(); i-- > 0;) {
    bounds_after_[i] = sum;
    sum += bound_of(*scoring_[i]);
  }
  return static_cast<float>(sum);
}

void ConjunctionScorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  out.size = 0;
  if (min_score > 0 && max_score(candidates.base) < min_score) return;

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
    scoring_[0]->top(narrowed, score_needed(min_score, bounds_after_[0]), out);
  } else {
    out.size = narrowed.to_docs(out.docs);
    std::fill_n(out.scores.begin(), out.size, 0);
    if (clauses_.optional != nullptr) clauses_.optional->score(out.doc_span(), out.scores.data());
    std::replace(out.scores.begin(), out.scores.begin() + out.size, no_match, 0.0F);
  }
  if (scoring_.size() > 1) {
    add_other_scores(min_score, out).finish(min_score, out);
  } else {
    out.keep_at_least(min_score);
  }

  if (out.size == 0 || (applied == clauses_.filter.size() && clauses_.excluded == nullptr)) return;
  DocWindow survivors = DocWindow::of(out.doc_span());
  apply_filters(applied, survivors);
  out.keep_within(survivors);
}

}  // namespace troupe
