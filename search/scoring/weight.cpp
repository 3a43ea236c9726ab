#include "search/scoring/weight.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace troupe {

bool PhraseSlot::accepts(std::string_view term) const {
  return selector != nullptr ? selector->accepts(term) : std::ranges::find(terms, term) != terms.end();
}

float Weight::score_of(const SegmentView& segment, DocId doc) const {
  float score = no_match;
  if (const ScorerPtr found = scorer(segment)) found->score({&doc, 1}, &score);
  return score;
}

Explanation Weight::explain(const SegmentView& segment, DocId doc) const {
  const float score = score_of(segment, doc);
  if (score == no_match) return Explanation::mismatch(fmt::format("{} doesn't match id {}", describe(), doc));
  return Explanation::match(score, describe());
}

}  // namespace troupe
