#pragma once

#include <memory>
#include <span>
#include <vector>

#include "base/fiber.hpp"
#include "search/scoring/phrase_scorer.hpp"
#include "search/scoring/score_table.hpp"

namespace troupe {

/// Finds, in one segment, a phrase whose last word may be any of very many terms.
///
/// The leading words propose a batch of documents, and the positions modulo 64 where each could end the phrase. The
/// last word's terms are then read one after another, through one cursor, and only what fits a proposal is kept: so
/// blocks of postings without a proposed document are never decoded, and memory grows with the batch, not with the
/// terms.
class OpenPhrase {
 public:
  /// The arguments must outlive it.
  OpenPhrase(std::unique_ptr<PhraseScorer> phrase, const TermSelector& last_word, const SegmentField& field,
             const TermScoring& scoring);

  /// A `ScoreTable::FindBatch`, which proposes about `batch_size` documents.
  DocId find_batch(DocId from, std::vector<ScoreTable::Match>& out, std::size_t batch_size = 1U << 17);
  float freq(DocId doc);

 private:
  class Batch;

  std::unique_ptr<PhraseScorer> phrase_;
  const TermSelector& last_word_;
  const SegmentField& field_;
  const TermScoring& scoring_;
};

}  // namespace troupe
