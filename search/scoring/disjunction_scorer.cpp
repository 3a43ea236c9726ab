#include "search/scoring/disjunction_scorer.hpp"

#include <bit>

namespace troupe {
namespace {

/// A prospecting clause asks all weaker ones about its documents. With more than these, windows do less work.
constexpr std::size_t most_prospecting_clauses = 12;

void add_with_carry(std::uint64_t* __restrict digit, std::uint64_t* __restrict carry) {
#pragma GCC unroll 4
  for (std::uint32_t w = 0; w < DocWindow::word_count; ++w) {
    const std::uint64_t before = digit[w];
    const std::uint64_t added = carry[w];
    digit[w] = before ^ added;
    carry[w] = before & added;
  }
}

}  // namespace

DisjunctionScorer::DisjunctionScorer(std::vector<ScorerPtr> clauses, std::uint32_t minimum) : minimum_(minimum) {
  for (ScorerPtr& scorer : clauses) {
    cost_ += scorer->cost();
    approximates_ = approximates_ || scorer->approximates();
    const auto cost = static_cast<float>(scorer->cost() + 1);
    clauses_.push_back({std::move(scorer), cost});
  }
  // A match is among those of any clauses but `minimum_` - 1.
  if (minimum_ > 1) std::ranges::sort(clauses_, {}, &Clause::cost);
  for (const Clause& clause : std::span(clauses_).last(minimum_ - 1)) cost_ -= clause.scorer->cost();
  // Those that are slow to match come last, when the others have left them least to decide.
  std::stable_partition(clauses_.begin(), clauses_.end(),
                        [](const Clause& clause) { return !clause.scorer->approximates(); });
}

void DisjunctionScorer::count_clauses(DocWindow& docs, bool exactly) {
  // Each document has a binary counter, with a window for each digit. It starts `minimum_` short of its overflow.
  digits_.assign(std::bit_width(minimum_ - 1), DocWindow(docs.base));
  for (std::size_t place = 0; place < digits_.size(); ++place) {
    if (((-minimum_ >> place) & 1) != 0) digits_[place].words.fill(UINT64_MAX);
  }
  DocWindow enough(docs.base);
  for (Clause& clause : clauses_) {
    DocWindow carry(docs.base);
    if (exactly || !clause.scorer->approximates()) {
      clause.scorer->add_matches(docs, carry);
    } else {
      clause.scorer->approximate(carry = docs);
    }
    pacer_.tick(8 + digits_.size());
    if (carry.none()) continue;
    for (DocWindow& digit : digits_) add_with_carry(digit.words.data(), carry.words.data());
    enough.unite(carry);
  }
  docs.intersect(enough);
}

void DisjunctionScorer::match(DocWindow& docs) {
  if (minimum_ > 1) return count_clauses(docs, true);
  DocWindow any(docs.base);
  for (Clause& clause : clauses_) {
    clause.scorer->add_matches(docs, any);
    pacer_.tick(8);
  }
  docs.intersect(any);
}

void DisjunctionScorer::approximate(DocWindow& docs) { approximates_ ? count_clauses(docs, false) : match(docs); }

void DisjunctionScorer::score(std::span<const DocId> docs, float* scores) {
  auto& sums = lazily(sums_).sums;
  std::fill_n(sums.begin(), docs.size(), 0);
  matched_.assign(docs.size(), 0);
  for (Clause& clause : clauses_) {
    clause.scorer->score_anywhere(docs, scores);
    for (std::size_t i = 0; i < docs.size(); ++i) {
      sums[i] += std::max(scores[i], 0.0F);
      matched_[i] += scores[i] < 0 ? 0 : 1;
    }
    pacer_.tick(1 + docs.size() / 4);
  }
  for (std::size_t i = 0; i < docs.size(); ++i) scores[i] = matched_[i] < minimum_ ? no_match : sums[i];
}

DocId DisjunctionScorer::next_candidate(DocId from) {
  DocId next = no_more_docs;
  for (Clause& clause : clauses_) {
    next = std::min(next, clause.scorer->next_candidate(from));
    if (next == from) break;
  }
  return next;
}

float DisjunctionScorer::max_score(DocId base) {
  double sum = 0;
  for (Clause& clause : clauses_) sum += clause.scorer->max_score(base);
  return static_cast<float>(sum);
}

std::size_t DisjunctionScorer::partition(DocId base, float min_score) {
  for (Clause& clause : clauses_) clause.bound = min_score > 0 ? clause.scorer->max_score(base) : 0;
  // The clauses that cost most for what they can add are the first to become optional.
  const auto worth = [](const Clause& clause) { return clause.bound / clause.cost; };
  if (!std::ranges::is_sorted(clauses_, {}, worth)) std::ranges::sort(clauses_, {}, worth);
  std::size_t optional = 0;
  double sum = 0;
  for (Clause& clause : clauses_) {
    clause.before = sum;
    sum += clause.bound;
    if (score_needed(min_score, sum) > 0) ++optional;
  }
  return optional;
}

void DisjunctionScorer::propose(std::size_t first_essential, const DocWindow& candidates, float min_score,
                                ScoredDocs& out) {
  ScoreSums& running = lazily(sums_);
  const double optional = clauses_[first_essential].before;
  if (first_essential + 1 == clauses_.size()) {
    clauses_.back().scorer->top(candidates, score_needed(min_score, optional), out);
    return running.start(out);
  }
  // A document that one clause leaves out as too weak may still come from another, and then falls short in the end.
  auto& sums = running.sums;
  DocWindow proposed(candidates.base);
  double after = 0;
  for (std::size_t i = clauses_.size(); i-- > first_essential; after += clauses_[i].bound) {
    clauses_[i].scorer->top(candidates, score_needed(min_score, clauses_[i].before + after), out);
    for (std::uint32_t k = 0; k < out.size; ++k) {
      const DocId doc = out.docs[k];
      // Clearing the bits of a sum that was never set takes no branch.
      const std::uint64_t valid = proposed.test(doc) ? ~0ULL : 0;
      double& sum = sums[doc % DocWindow::size];
      sum = std::bit_cast<double>(std::bit_cast<std::uint64_t>(sum) & valid) + out.scores[k];
      proposed.set(doc);
    }
    pacer_.tick(4 + out.size / 4);
  }
  // A document's place in the list is never after its place in the window, so the sums can move down in place.
  const double needed = score_needed(min_score, optional);
  const std::uint32_t count = proposed.to_docs(out.docs);
  out.size = 0;
  for (std::uint32_t k = 0; k < count; ++k) {
    const DocId doc = out.docs[k];
    const double sum = sums[doc % DocWindow::size];
    out.docs[out.size] = doc;
    sums[out.size] = sum;
    out.size += sum >= needed ? 1 : 0;
  }
}

void DisjunctionScorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  out.size = 0;
  const std::size_t first_essential = partition(candidates.base, min_score);
  if (first_essential == clauses_.size()) return;
  if (minimum_ > 1) {
    DocWindow matches = candidates;
    match(matches);
    if (matches.none()) return;
    propose(first_essential, matches, min_score, out);
  } else {
    propose(first_essential, candidates, min_score, out);
  }
  for (std::size_t i = first_essential; i-- > 0 && out.size != 0; pacer_.tick(1 + out.size / 4)) {
    sums_->add(*clauses_[i].scorer, false, score_needed(min_score, clauses_[i].before), out);
  }
  sums_->finish(min_score, out);
}

std::uint32_t DisjunctionScorer::least_count() const {
  std::uint32_t least = 0;
  for (const Clause& clause : clauses_) least = std::max(least, clause.scorer->least_count());
  return minimum_ == 1 ? least : 0;
}

float DisjunctionScorer::best_score() {
  double sum = 0;
  for (Clause& clause : clauses_) sum += clause.scorer->best_score();
  return static_cast<float>(sum);
}

bool DisjunctionScorer::can_prospect() const {
  return clauses_.size() <= most_prospecting_clauses &&
         std::ranges::all_of(clauses_, [](const Clause& clause) { return clause.scorer->can_prospect(); });
}

std::vector<std::pair<float, Scorer*>> DisjunctionScorer::by_strength() {
  std::vector<std::pair<float, Scorer*>> order;
  order.reserve(clauses_.size());
  for (Clause& clause : clauses_) order.emplace_back(clause.scorer->best_score(), clause.scorer.get());
  std::ranges::stable_sort(order, std::greater(), [](const auto& clause) { return clause.first; });
  return order;
}

void DisjunctionScorer::prospect(const Prospect& search) {
  const auto order = by_strength();
  std::vector<double> after(order.size());
  for (std::size_t i = order.size() - 1; i > 0; --i) after[i - 1] = after[i] + order[i].first;
  for (std::size_t lead = 0; lead + minimum_ <= order.size(); ++lead) {
    const auto needed = [&](DocId doc) { return score_needed(search.needed(doc), after[lead]); };
    if (needed(search.from) > order[lead].first) return;
    const auto take = [&](ScoredDocs& docs) {
      const double wanted = search.needed(docs.docs[0]);
      ScoreSums& sums = lazily(sums_);
      sums.start(docs);
      for (std::size_t i = lead + 1; i < order.size() && docs.size != 0; ++i)
        sums.add(*order[i].second, lead + minimum_ == order.size(), score_needed(wanted, after[i]), docs);
      sums.round_up(docs);
      if (docs.size != 0) search.take(docs);
    };
    order[lead].second->prospect({search.from, search.to, search.live, needed, take, search.room});
  }
}

}  // namespace troupe
