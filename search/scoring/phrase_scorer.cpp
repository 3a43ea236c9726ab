#include "search/scoring/phrase_scorer.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace troupe {

PhraseScorer::PhraseScorer(std::span<const PhraseSlot> slots, std::vector<Terms> terms, std::uint32_t slop,
                           bool stacked_field, const TermScoring& scoring, const std::uint8_t* norms,
                           WorkCounters& work)
    : stacked_(stacked_field), scoring_(scoring), norms_(norms), work_(work), positions_(slots.size()) {
  for (std::size_t index = 0; index < slots.size(); ++index) {
    Slot& slot = slots_.emplace_back(Slot{std::move(terms[index]), index, slots[index].position});
    for (const auto& term : slot.terms) slot.cost += term->cost();
    if (slot.terms.empty()) slot.cost = UINT64_MAX;
    stacked_ = stacked_ || slot.terms.size() != 1;
  }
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

std::optional<std::uint32_t> PhraseScorer::folded_freq(DocId doc) {
  std::uint64_t starts = ~0ULL;
  bool distinct = true;
  std::uint64_t last_position = 0;
  std::uint64_t last_offset = 0;
  for (Slot& slot : slots_) {
    if (slot.terms.size() != 1) return std::nullopt;
    Postings& term = slot.terms[0]->postings();
    if (!term.find(doc)) return 0;
    const auto [bits, last] = term.folded_positions();
    const std::uint32_t freq = term.freq();
    pacer_.tick(1 + freq / 8);
    starts &= std::rotr(bits, static_cast<int>(slot.offset % 64));
    if (starts == 0) return 0;
    distinct = distinct && std::cmp_equal(std::popcount(bits), freq);
    last_position = std::max<std::uint64_t>(last_position, last);
    last_offset = std::max<std::uint64_t>(last_offset, slot.offset);
  }
  // The phrase can start from -last_offset to last_position; if those are 64 places at most, no two share a bit.
  return distinct && last_position + last_offset < 64 ? std::optional(std::popcount(starts)) : std::nullopt;
}

std::uint32_t PhraseScorer::exact_freq(DocId doc) {
  if (const auto settled = folded_freq(doc)) return *settled;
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
      if (!term->postings().find(doc)) continue;
      bits |= term->postings().folded_positions().first;
      pacer_.tick(1 + term->postings().freq() / 8);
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
  docs.keep_if([&](DocId doc) { return freq(doc, true) > 0; });
}

void PhraseScorer::score(std::span<const DocId> docs, float* scores) {
  for (const DocId doc : docs) {
    const float found = freq(doc, false);
    *scores++ = found == 0 ? no_match : scoring_.score(found, TermScoring::norm_of(norms_, doc));
  }
}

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
  if (min_score == 0 || !bounds(slots_[0])) return Scorer::top(candidates, min_score, out);
  slots_[0].terms[0]->top(candidates, min_score, out);
  for (std::size_t next = 1; next < slots_.size() && out.size != 0; ++next) {
    if (!bounds(slots_[next])) continue;
    slots_[next].terms[0]->score(out.doc_span(), out.scores.data());
    out.keep_at_least(min_score);
  }
  score(out.doc_span(), out.scores.data());
  out.keep_at_least(min_score);
}

}  // namespace troupe
