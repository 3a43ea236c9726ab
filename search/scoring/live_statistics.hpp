#pragma once

#include "base/fiber.hpp"
#include "index/segment/segment.hpp"
#include "search/scoring/statistics.hpp"

namespace troupe {

/// A term's counts in the live documents of `view` and those nested in them, read from its postings.
inline TermStatistics live_statistics(const SegmentView& view, const SegmentField& field, const TermInfo& term) {
  const Bitset* roots = view.segment->roots();
  TermStatistics sum;
  Postings postings = field.postings(term);
  Pacer pacer;
  for (DocId doc = postings.seek(0); doc != no_more_docs; doc = postings.seek(doc + 1)) {
    pacer.tick();
    if (!view.is_live(roots == nullptr ? doc : roots->next(doc))) continue;
    ++sum.doc_freq;
    sum.total_freq += postings.freq();
  }
  return sum;
}

/// The live documents of `view`, with those nested in them.
inline std::uint64_t live_doc_count(const SegmentView& view) {
  const Bitset* roots = view.segment->roots();
  if (roots == nullptr) return view.live_count;
  std::uint64_t count = 0;
  Pacer pacer;
  for (DocId first = 0; first < view.segment->doc_count(); pacer.tick()) {
    const DocId end = roots->next(first) + 1;
    count += view.is_live(end - 1) ? end - first : 0;
    first = end;
  }
  return count;
}

}  // namespace troupe
