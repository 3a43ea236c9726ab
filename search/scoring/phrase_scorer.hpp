#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "base/fiber.hpp"
#include "search/scoring/score_sums.hpp"
#include "search/scoring/sloppy_phrase.hpp"
#include "search/scoring/term_scorer.hpp"

namespace troupe {

/// Scores a phrase. Positions are read last: only for documents that have all its terms, and, when the best hits are
/// wanted, only where each term is frequent enough for the phrase to score well.
class PhraseScorer final : public Scorer {
 public:
  /// A slot's terms that the segment has; at least one.
  using Terms = std::vector<std::unique_ptr<TermScorer>>;

  /// The terms score by `scoring`, so that each bounds the phrase's score. A slot with a selector has none.
  /// `stacked_field` says that a position of the field may hold several tokens.
  PhraseScorer(std::span<const PhraseSlot> slots, std::vector<Terms> terms, std::uint32_t slop, bool stacked_field,
               const TermScoring& scoring, const std::uint8_t* norms, WorkCounters& work);

  /// With `any`, only whether it is above zero counts.
  float freq(DocId doc, bool any);

  // For a phrase whose last slot has a selector. Only these and the methods that find candidates may be called then.

  /// The positions, modulo 64, at which the last word of an occurrence could stand in a candidate.
  std::uint64_t folded_ends(DocId doc);
  /// Where the caller puts the positions of the last word, in order, before it calls `freq`.
  std::vector<std::uint32_t>& last_positions() { return positions_.back(); }

  void match(DocWindow& docs) override;
  void score(std::span<const DocId> docs, float* scores) override;
  std::uint64_t cost() const override { return slots_[0].cost; }
  DocId next_candidate(DocId from) override;
  void approximate(DocWindow& docs) override;
  bool approximates() const override { return true; }
  float max_score(DocId base) override;
  void top(const DocWindow& candidates, float min_score, ScoredDocs& out) override;

 private:
  struct Slot {
    Terms terms;
    /// Its place among the phrase's slots, and its position.
    std::size_t index = 0;
    std::uint32_t offset = 0;
    std::uint64_t cost = 0;
  };

  /// Whether the phrase cannot occur more often than the slot's one term.
  bool bounds(const Slot& slot) const { return !sloppy_ && slot.terms.size() == 1 && (!stacked_ || slot.index == 0); }
  /// Fills the slot's entry of `positions_`; false if the document has none of its terms.
  bool read_positions(Slot& slot, DocId doc);
  std::uint32_t exact_freq(DocId doc);
  /// Scores up to a batch of documents of a phrase that `folds_`. Positions modulo 64 settle most documents that lack
  /// the phrase, and short ones, and bound the rest. What cannot reach `min_score` gets `no_match`; with `any`, what
  /// matches gets some score.
  void score_folded(std::span<const DocId> docs, float min_score, bool any, float* scores);
  void score_from(std::span<const DocId> docs, float min_score, bool any, float* scores);

  /// Rarest first.
  std::vector<Slot> slots_;
  /// Whether a slot may find several tokens at one position. Each of the first slot's is then an occurrence.
  bool stacked_;
  /// The slot whose tokens are counted: any will do unless they are stacked, and the rarest is quickest.
  std::size_t counted_ = 0;
  std::optional<SloppyPhrase> sloppy_;
  std::uint32_t slop_;
  /// Whether each slot has one term.
  bool folds_ = true;
  std::unique_ptr<ScoredDocs> matched_;
  const TermScoring& scoring_;
  const std::uint8_t* norms_;
  WorkCounters& work_;
  std::vector<std::vector<std::uint32_t>> positions_;
  std::vector<std::uint32_t> more_positions_;
  Pacer pacer_;
};

}  // namespace troupe
