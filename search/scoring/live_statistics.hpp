#pragma once

#include "base/fiber.hpp"
#include "index/segment/segment.hpp"
#include "search/scoring/statistics.hpp"

namespace troupe {

/// A term's counts in the live documents of `view` and those nested in them, read from its postings. It stops at
/// `most_docs`.
inline TermStatistics live_statistics(const SegmentView& view, const SegmentField& field, const TermInfo& term,
                                      std::uint64_t most_docs = UINT64_MAX) {
  const Bitset* roots = view.segment->roots();
  TermStatistics sum;
  Postings postings = field.postings(term);
  Pacer pacer;
  for (DocId doc = postings.seek(0); doc != no_more_docs && sum.doc_freq < most_docs; doc = postings.seek(doc + 1)) {
    pacer.tick();
    if (!view.is_live(roots == nullptr ? doc : roots->next(doc))) continue;
    ++sum.doc_freq;
    sum.total_freq += postings.freq();
  }
  return sum;
}

}  // namespace troupe
