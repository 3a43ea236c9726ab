#include "search/scoring/phrase_scorer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

namespace troupe {
namespace {

constexpr std::size_t folded_batch = 128;

/// Each bit, and the `distance` bits below it, going round.
std::uint64_t spread_down(std::uint64_t bits, std::uint32_t distance) {
  for (std::uint32_t left = std::min(distance, 63U), step = 1; left != 0; left -= step, step *= 2) {
    step = std::min(step, left);
    bits |= std::rotr(bits, static_cast<int>(step));
  }
  return bits;
}

}  // namespace

PhraseScorer::PhraseScorer(std::span<const PhraseSlot> slots, std::vector<Terms> terms, std::uint32_t slop,
                           bool stacked_field, const TermScoring& scoring, const std::uint8_t* norms,
                           WorkCounters& work)
    : stacked_(stacked_field), slop_(slop), scoring_(scoring), norms_(norms), work_(work), positions_(slots.size()) {
  for (std::size_t index = 0; index < slots.size(); ++index) {
    Slot& slot = slots_.emplace_back(Slot{std::move(terms[index]), index, slots[index].position});
    for (const auto& term : slot.terms) slot.cost += term->cost();
    if (slot.terms.empty()) slot.cost = UINT64_MAX;
    folds_ = folds_ && slot.terms.size() == 1;
  }
  stacked_ = stacked_ || !folds_;
  std::ranges::sort(slots_, {}, &Slot::cost);
  if (stacked_) counted_ = std::ranges::find(slots_, 0, &Slot::index) - slots_.begin();
  if (slop != 0) sloppy_.emplace(slots, slop);
}

bool PhraseScorer::read_positions(Slot& slot, DocId doc) {
  std::vector<std::uint32_t>& positions = positions_[slot.index];
  if (slot.terms.empty()) return !positions.empty();
  positions.clear();
  for (const auto& term : slot.terms) {
    if (!term->postings().find(doc)) continue;
    if (positions.empty()) {
      term->postings().positions(positions);
      continue;
    }
    term->postings().positions(more_positions_);
    const auto middle = positions.insert(positions.end(), more_positions_.begin(), more_positions_.end());
    std::inplace_merge(positions.begin(), middle, positions.end());
  }
  pacer_.tick(slot.terms.size() + positions.size() / 8);
  return !positions.empty();
}

void PhraseScorer::score_folded(std::span<const DocId> docs, float min_score, bool any, float* scores) {
  struct Open {
    /// Where the phrase may start, modulo 64.
    std::uint64_t starts;
    std::uint32_t last_position;
    /// Positions that share their bit with another: of the counted slot, and of any.
    std::uint32_t hidden;
    std::uint16_t place;
    bool distinct;
  };
  std::array<DocId, folded_batch> open_docs;
  std::array<Open, folded_batch> open;
  std::array<Postings::Folded, folded_batch> folded;
  std::size_t count = docs.size();
  std::ranges::copy(docs, open_docs.begin());
  std::fill_n(scores, count, no_match);
  for (std::size_t i = 0; i < count; ++i) open[i] = {~0ULL, 0, 0, static_cast<std::uint16_t>(i), true};
  std::uint64_t last_offset = 0;
  for (std::size_t s = 0; s < slots_.size() && count != 0; ++s) {
    slots_[s].terms[0]->postings().fold_positions_of({open_docs.data(), count}, folded.data());
    last_offset = std::max<std::uint64_t>(last_offset, slots_[s].offset);
    std::size_t kept = 0;
    std::size_t positions = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const std::uint32_t hidden = folded[i].freq - std::popcount(folded[i].bits);
      // With a slop, all slots stand within that distance after the one that is furthest behind.
      const std::uint64_t starts = std::rotr(folded[i].bits, static_cast<int>(slots_[s].offset % 64));
      open[kept] = {open[i].starts & (sloppy_ ? spread_down(starts, slop_) : starts),
                    std::max(open[i].last_position, folded[i].last), s == counted_ ? hidden : open[i].hidden,
                    open[i].place, open[i].distinct && hidden == 0};
      open_docs[kept] = open_docs[i];
      kept += open[kept].starts != 0 ? 1 : 0;
      positions += folded[i].freq;
    }
    pacer_.tick(count / 4 + positions / 8);
    count = kept;
  }
  work_.docs_visited += docs.size() - count;
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint8_t norm = TermScoring::norm_of(norms_, open_docs[i]);
    auto found = static_cast<float>(std::popcount(open[i].starts) + open[i].hidden);
    // The phrase can start from -last_offset to last_position; if those are 64 places at most, no two share a bit.
    const bool settled = open[i].distinct && open[i].last_position + last_offset < 64;
    if (!sloppy_ && (settled || scoring_.score(found, norm) < min_score)) {
      ++work_.docs_visited;
    } else {
      found = freq(open_docs[i], any);
    }
    const float score = scoring_.score(found, norm);
    if (found != 0 && score >= min_score) scores[open[i].place] = score;
  }
}

void PhraseScorer::score_from(std::span<const DocId> docs, float min_score, bool any, float* scores) {
  for (std::size_t at = 0; folds_ && at < docs.size(); at += folded_batch)
    score_folded(docs.subspan(at, std::min(folded_batch, docs.size() - at)), min_score, any, scores + at);
  for (std::size_t at = 0; !folds_ && at < docs.size(); ++at) {
    const float found = freq(docs[at], any);
    scores[at] = found == 0 ? no_match : scoring_.score(found, TermScoring::norm_of(norms_, docs[at]));
  }
}

std::uint32_t PhraseScorer::exact_freq(DocId doc) {
  // The counted slot's positions, less those that another slot does not bear out.
  Slot& counted = slots_[counted_];
  if (!read_positions(counted, doc)) return 0;
  std::vector<std::uint32_t>& open = positions_[counted.index];
  std::size_t count = open.size();
  for (std::size_t next = 0; next < slots_.size() && count != 0; ++next) {
    if (next == counted_) continue;
    if (!read_positions(slots_[next], doc)) return 0;
    const std::vector<std::uint32_t>& others = positions_[slots_[next].index];
    const std::int64_t shift = std::int64_t{slots_[next].offset} - counted.offset;
    std::size_t kept = 0;
    for (std::size_t i = 0, k = 0; i < count && k < others.size();) {
      const std::int64_t ahead = open[i] + shift - others[k];
      open[kept] = open[i];
      kept += ahead == 0 ? 1 : 0;
      i += ahead <= 0 ? 1 : 0;
      k += ahead > 0 ? 1 : 0;
    }
    count = kept;
  }
  return count;
}

float PhraseScorer::freq(DocId doc, bool any) {
  ++work_.docs_visited;
  if (!sloppy_) return static_cast<float>(exact_freq(doc));
  const bool complete = std::ranges::all_of(slots_, [&](Slot& slot) { return read_positions(slot, doc); });
  return complete ? sloppy_->freq(positions_, any) : 0;
}

std::uint64_t PhraseScorer::folded_ends(DocId doc) {
  std::uint64_t ends = ~0ULL;
  if (sloppy_) return ends;
  for (Slot& slot : std::span(slots_).first(slots_.size() - 1)) {
    std::uint64_t bits = 0;
    for (const auto& term : slot.terms) {
      Postings::Folded folded;
      term->postings().fold_positions_of({&doc, 1}, &folded);
      bits |= folded.bits;
      pacer_.tick(1 + folded.freq / 8);
    }
    ends &= std::rotl(bits, static_cast<int>((slots_.back().offset - slot.offset) % 64));
  }
  return ends;
}

void PhraseScorer::approximate(DocWindow& docs) {
  for (Slot& slot : slots_) {
    if (slot.terms.size() == 1) {
      slot.terms[0]->match(docs);
    } else if (!slot.terms.empty()) {
      DocWindow any(docs.base);
      for (const auto& term : slot.terms) term->add_matches(docs, any);
      docs.intersect(any);
    }
    if (docs.none()) return;
  }
}

void PhraseScorer::match(DocWindow& docs) {
  approximate(docs);
  if (docs.none()) return;
  ScoredDocs& likely = lazily(matched_);
  likely.size = docs.to_docs(likely.docs);
  score_from(likely.doc_span(), 0, true, likely.scores.data());
  docs.clear();
  likely.keep_at_least(0);
  for (const DocId doc : likely.doc_span()) docs.set(doc);
}

void PhraseScorer::score(std::span<const DocId> docs, float* scores) { score_from(docs, 0, false, scores); }

DocId PhraseScorer::next_candidate(DocId from) {
  DocId next = no_more_docs;
  for (const auto& term : slots_[0].terms) next = std::min(next, term->next_candidate(from));
  return next;
}

float PhraseScorer::max_score(DocId base) {
  float bound = scoring_.max_score();
  for (Slot& slot : slots_) {
    if (bounds(slot)) bound = std::min(bound, slot.terms[0]->max_score(base));
  }
  return bound;
}

void PhraseScorer::top(const DocWindow& candidates, float min_score, ScoredDocs& out) {
  DocWindow likely = candidates;
  if (min_score == 0 || !bounds(slots_[0])) {
    approximate(likely);
    out.size = likely.to_docs(out.docs);
  } else {
    slots_[0].terms[0]->top(likely, min_score, out);
    for (std::size_t next = 1; next < slots_.size() && out.size != 0; ++next) {
      if (!bounds(slots_[next])) continue;
      slots_[next].terms[0]->score(out.doc_span(), out.scores.data());
      out.keep_at_least(min_score);
    }
  }
  score_from(out.doc_span(), min_score, false, out.scores.data());
  out.keep_at_least(min_score);
}

}  // namespace troupe
