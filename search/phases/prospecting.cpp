// The part of `QueryPhase` that finds the best scores through `Scorer::prospect`.

#include <algorithm>

#include "base/fiber.hpp"
#include "base/hash_tables.hpp"
#include "search/phases/query_phase.hpp"
#include "search/scoring/score_sums.hpp"

namespace troupe {

bool QueryPhase::can_prospect() const {
  const auto reads_windows = [](const SortKey& key) { return key.computed != nullptr || key.nested != nullptr; };
  return hits_ != nullptr && request_.sort.led_by_score() && std::ranges::none_of(request_.sort.keys, reads_windows) &&
         !request_.visits_all_matches() && post_filter_ == nullptr && scorer_->can_prospect();
}

void QueryPhase::prospect_segment(const SegmentView& segment) {
  // One span would find the best soonest, but spare cores could not help.
  constexpr DocId least_span = 64 * DocWindow::size;
  const DocId end = segment.segment->doc_count();
  const DocId span = std::max(least_span, DocWindow::base_of(end / 16));
  for (DocId from = 0; from < end; from += span) {
    const DocId to = std::min(end, from + span);
    if (!takes(segment, from)) continue;
    // So that the crew knows how much of the work this is.
    for (DocId base = from; part_ != nullptr && base < to; base += DocWindow::size) part_->takes(segment, base);
    prospect_span(segment, from, to);
  }
}

std::optional<std::vector<DocId>> QueryPhase::count_span(const SegmentView& segment, DocId from, DocId to) {
  constexpr std::size_t few = 128;
  std::optional<std::vector<DocId>> matches(std::in_place);
  Pacer pacer;
  for (; from < to; from += DocWindow::size, pacer.tick(32)) {
    heed_limits();
    if (segment_counted_ || !counting()) return std::nullopt;
    from = scorer_->next_candidate(from);
    if (from >= to) break;
    DocWindow docs = segment.live_window(from);
    from = docs.base;
    scorer_->match(docs);
    const std::uint32_t count = docs.count();
    result_.matches += count;
    if (matches && matches->size() + count > few) matches.reset();
    if (matches && count != 0) docs.for_each([&](DocId doc) { matches->push_back(doc); });
  }
  return matches;
}

void QueryPhase::prospect_span(const SegmentView& segment, DocId from, DocId to) {
  ScoredDocs& found = lazily(found_);
  const auto needed = [&](DocId doc) -> double { return hits_->min_score(segment.doc_base + doc); };
  const auto drop_hopeless = [&](ScoredDocs& docs) { docs.keep_at_least(static_cast<float>(needed(docs.docs[0]))); };
  const auto collect = [&](ScoredDocs& docs) {
    if (docs.size == 0) return;
    scorer_->score_anywhere(docs.doc_span(), docs.scores.data());
    drop_hopeless(docs);
    if (docs.size != 0) hits_->collect(docs.doc_span(), docs.scores.data());
  };
  if (const auto matches = count_span(segment, from, to)) {
    found.size = std::ranges::copy(*matches, found.docs.begin()).out - found.docs.begin();
    return collect(found);
  }
  HashSet<DocId> seen;
  seen.reserve(2 * postings_block);
  const auto take = [&](ScoredDocs& docs) {
    heed_limits();
    drop_hopeless(docs);
    docs.keep_if([&](DocId doc) { return seen.insert(doc).second; });
    collect(docs);
  };
  scorer_->prospect({from, to, segment.live.get(), needed, take, found});
}

}  // namespace troupe
