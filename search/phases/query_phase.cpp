#include "search/phases/query_phase.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/fiber.hpp"
#include "search/scoring/score_sums.hpp"

namespace troupe {

QueryPhase::QueryPhase(const Parts& parts, const std::optional<Hit>& after)
    : request_(parts.request),
      shard_(parts.shard),
      sort_(parts.sort),
      matcher_(parts.matcher),
      post_filter_(parts.post_filter),
      scored_(request_.sort.needs_scores() || request_.track_scores),
      scorers_(shard_.snapshot().segments().size()),
      enough_hits_(after.has_value()) {
  const std::uint32_t depth = request_.collected_depth();
  HitCollector& collector =
      request_.collapse
          ? static_cast<HitCollector&>(top_groups_.emplace(sort_, depth, request_.collapse->field, shard_))
          : top_hits_.emplace(sort_, depth);
  if (!request_.search_after.is_null()) collector.start_after(sort_.parse_values(request_.search_after), no_more_docs);
  if (after) {
    // Ties go by shard, then by document.
    const DocId first_tied = shard_.place == after->shard  ? after->doc + 1
                             : shard_.place > after->shard ? 0
                                                           : no_more_docs;
    collector.start_after(after->sort, first_tied);
  }
  if (depth != 0) hits_ = &collector;
  const SortKey::Kind first = request_.sort.keys[0].kind;
  best_first_ = hits_ != nullptr && first != SortKey::Kind::score && first != SortKey::Kind::computed &&
                !request_.visits_all_matches();
}

Scorer* QueryPhase::scorer_of(const SegmentView& segment) {
  std::optional<ScorerPtr>& scorer = scorers_[segment.index];
  if (!scorer) scorer = segment.live_count == 0 ? nullptr : matcher_.scorer(segment);
  return scorer->get();
}

ValueBounds QueryPhase::ranks_of(const SegmentView& segment, DocId from, DocId to) {
  return sort_.reader(0).bounds(from, std::min(to, segment.segment->doc_count()));
}

void QueryPhase::survey(ShardSurvey& survey) {
  survey.can_match = false;
  bool bounded = best_first_;
  for (const SegmentView& segment : shard_.snapshot().segments()) {
    checkpoint();
    if (scorer_of(segment) == nullptr) continue;
    survey.can_match = true;
    if (!bounded) break;
    sort_.begin_segment(segment);
    const ValueBounds ranks = ranks_of(segment, 0, no_more_docs);
    bounded = ranks != ValueBounds::everything();
    if (!bounded) break;
    SortValue best = sort_.reader(0).value(ranks.min);
    if (!survey.best || request_.sort.compare(0, best, *survey.best) < 0) survey.best = std::move(best);
  }
  if (!bounded) survey.best.reset();
}

std::vector<const SegmentView*> QueryPhase::order_segments() {
  std::vector<const SegmentView*> order;
  for (const SegmentView& segment : shard_.snapshot().segments()) order.push_back(&segment);
  if (!best_first_ || order.size() == 1) return order;
  // Ranks of numbers compare across segments. For keywords any order is right, and this one is as good as another.
  std::vector<std::int64_t> best;
  for (const SegmentView* segment : order) {
    sort_.begin_segment(*segment);
    best.push_back(ranks_of(*segment, 0, no_more_docs).min);
  }
  std::ranges::stable_sort(order, {}, [&](const SegmentView* segment) { return best[segment->index]; });
  return order;
}

void QueryPhase::heed_limits() {
  if (!pending_) return;
  const Limits limits = *std::exchange(pending_, std::nullopt);
  tighten(limits);
  if (!result_.profile) return;
  JsonWriter bottom;
  bottom.begin_array();
  for (const SortValue& value : limits.bottom) write_sort_value(value, bottom);
  result_.profile->events.push_back({(std::chrono::steady_clock::now() - start_).count(), shard_.work.docs_visited,
                                     limits.bottom.empty() ? Json() : Json::parse(bottom.end_array().text()),
                                     limits.enough_hits});
}

void QueryPhase::tighten(const Limits& limits) {
  enough_hits_ = enough_hits_ || limits.enough_hits;
  if (!limits.bottom.empty()) hits_->cut_off(limits.bottom);
}

DocId QueryPhase::next_open(const SegmentView& segment, DocId from) const {
  return part_ == nullptr ? from : part_->next_open(segment, from);
}

bool QueryPhase::takes(const SegmentView& segment, DocId base) {
  if (part_ == nullptr) return true;
  if (!part_->takes(segment, base)) return false;
  static const std::vector<SortValue> no_bottom;
  if (part_->should_trade())
    tighten(part_->trade(hits_ == nullptr ? no_bottom : hits_->bottom(), enough_hits_, result_.matches));
  return true;
}

Findings QueryPhase::take_findings() {
  Findings findings{.matches = result_.matches - std::exchange(reported_matches_, result_.matches)};
  if (request_.takes_bounds()) findings.best = top_hits_->take_news();
  return findings;
}

bool QueryPhase::counting() const {
  return !enough_hits_ && static_cast<std::int64_t>(result_.matches) <= request_.count_up_to;
}

bool QueryPhase::finished() const {
  return result_.terminated_early || (hits_ == nullptr && !counting() && !request_.visits_all_matches());
}

void QueryPhase::run(ShardAggregations* aggregations, ShardPart* part) {
  part_ = part;
  aggregations_ = aggregations;
  if (request_.profile) {
    start_ = std::chrono::steady_clock::now();
    result_.profile = ShardProfile{shard_.node_id, matcher_.describe(), plan()};
  }
  try {
    const Fiber::Interruptible until_the_timeout;
    for (const SegmentView* segment : order_segments()) {
      checkpoint();
      heed_limits();
      if (finished()) break;
      search_segment(*segment);
      scorers_[segment->index].reset();
    }
  } catch (const Fiber::Interrupted&) {
    result_.timed_out = true;
  }
  if (result_.profile) {
    result_.profile->elapsed_nanos = (std::chrono::steady_clock::now() - start_).count();
    result_.profile->docs_visited = shard_.work.docs_visited;
    result_.profile->blocks_skipped = shard_.work.blocks_skipped;
  }
}

ShardResult QueryPhase::take_result() {
  if (top_groups_) top_groups_->take(result_.hits, result_.groups);
  if (top_hits_) result_.hits = top_hits_->take();
  return std::move(result_);
}

void QueryPhase::search_segment(const SegmentView& segment) {
  const DocId end = segment.segment->doc_count();
  if (next_open(segment, 0) >= end) return;
  scorer_ = scorer_of(segment);
  if (scorer_ == nullptr) return;
  if (post_filter_ != nullptr) post_filter_scorer_ = post_filter_->scorer(segment);
  const auto count = scorer_->count();
  segment_counted_ = count && segment.live == nullptr && post_filter_ == nullptr && !request_.visits_all_matches();
  if (part_ != nullptr) segment_counted_ = part_->counts_whole(segment, segment_counted_);
  if (segment_counted_ && (part_ == nullptr || part_->came_first(segment))) result_.matches += *count;
  if (!segment_counted_ && post_filter_ == nullptr && !request_.visits_all_matches() && counting()) {
    // A total that is past what the request counts up to need not be exact.
    const auto least = std::int64_t{scorer_->least_count()} - (segment.segment->root_count() - segment.live_count);
    if (static_cast<std::int64_t>(result_.matches) + least > request_.count_up_to) result_.matches += least;
  }
  if (segment_counted_ && hits_ == nullptr) return;
  if (hits_ != nullptr) sort_.begin_segment(segment);
  const auto only_hits_wanted = [&] { return segment_counted_ || !counting(); };
  if (best_first_ && only_hits_wanted() && !ranks_of(segment, 0, no_more_docs).overlaps(hits_->open_ranks())) {
    shard_.work.blocks_skipped += segment.segment->doc_count() / DocWindow::size + 1;
    return;
  }

  if (can_prospect()) return prospect_segment(segment);

  std::vector<Window> windows;
  Pacer pacer;
  for (DocId from = 0; !finished(); from += DocWindow::size, pacer.tick(4)) {
    from = next_open(segment, from);
    if (from < end) from = scorer_->next_candidate(from);
    if (from >= end) break;
    from = DocWindow::base_of(from);
    if (best_first_) {
      windows.push_back({ranks_of(segment, from, from + DocWindow::size).min, from});
    } else if (takes(segment, from)) {
      search_window(segment, from);
    }
  }
  std::ranges::stable_sort(windows, {}, &Window::best);
  for (const Window& window : windows) {
    if (only_hits_wanted() && window.best > hits_->open_ranks().max) {
      shard_.work.blocks_skipped += &windows.back() - &window + 1;
      break;
    }
    if (takes(segment, window.base)) search_window(segment, window.base);
    pacer.tick(4);
  }
}

void QueryPhase::search_window(const SegmentView& segment, DocId base) {
  heed_limits();
  const bool visiting = request_.visits_all_matches() || (counting() && !segment_counted_);
  const float min_score = hits_ == nullptr ? 0 : hits_->min_score(segment.doc_base + base);
  const bool promising =
      hits_ != nullptr &&
      (request_.tracks_max_score() ||
       (min_score > 0 ? scorer_->max_score(base) >= min_score
                      : ranks_of(segment, base, base + DocWindow::size).overlaps(hits_->open_ranks())));
  if (!visiting && !promising) {
    ++shard_.work.blocks_skipped;
    return;
  }

  checkpoint();
  DocWindow docs = segment.live_window(base);
  if (visiting && promising && scored_ && scorer_->approximates() && !request_.visits_all_matches() &&
      post_filter_ == nullptr) {
    // Telling whether a phrase matches costs as much as scoring it, so one pass does both.
    scorer_->top(docs, 0, lazily(found_));
    result_.matches += found_->size;
    found_->keep_at_least(min_score);
    return collect_scored();
  }
  // A post filter sees only the query's matches, and only what it keeps is scored: a script may fail on the others.
  const bool matched = visiting || post_filter_ != nullptr;
  if (matched) scorer_->match(docs);
  visiting ? visit_matches(segment, docs) : apply_post_filter(docs);
  if (promising && !docs.none()) find_hits(segment, docs, matched);
}

void QueryPhase::apply_post_filter(DocWindow& docs) {
  if (post_filter_ != nullptr && !docs.none()) post_filter_scorer_ ? post_filter_scorer_->match(docs) : docs.clear();
}

void QueryPhase::visit_matches(const SegmentView& segment, DocWindow& docs) {
  if (!request_.visits_all_matches()) {
    apply_post_filter(docs);
    result_.matches += docs.count();
    return;
  }
  DocWindow aggregated = docs;
  apply_post_filter(docs);
  if (request_.terminate_after != 0 && result_.matches + docs.count() > request_.terminate_after) {
    std::uint64_t seen = result_.matches;
    DocWindow early(docs.base);
    docs.for_each([&](DocId doc) {
      if (seen++ == request_.terminate_after) early.fill(0, doc);
    });
    docs.intersect(early);
    aggregated.intersect(early);
    result_.terminated_early = true;
  }
  result_.matches += docs.count();
  if (aggregations_ != nullptr && !aggregated.none()) aggregations_->collect(segment, aggregated, *scorer_);
}

void QueryPhase::find_hits(const SegmentView& segment, DocWindow& docs, bool matched) {
  ScoredDocs& found = lazily(found_);
  if (const ValueBounds open = hits_->open_ranks(); open != ValueBounds::everything() && !request_.tracks_max_score()) {
    shard_.work.blocks_skipped += sort_.reader(0).narrow(open, docs);
    if (docs.none()) return;
  }
  if (scored_) {
    scorer_->top(docs, request_.tracks_max_score() ? 0 : hits_->min_score(segment.doc_base + docs.base), found);
    return collect_scored();
  }
  if (!matched) scorer_->match(docs);
  found.size = docs.to_docs(found.docs);
  shard_.work.docs_visited += found.size;
  if (found.size != 0) hits_->collect(found.doc_span(), nullptr);
}

void QueryPhase::collect_scored() {
  if (found_->size == 0) return;
  if (request_.tracks_max_score()) {
    result_.max_score = std::fmax(result_.max_score, std::ranges::max(std::span(found_->scores).first(found_->size)));
  }
  hits_->collect(found_->doc_span(), found_->scores.data());
}

std::string QueryPhase::plan() const {
  const char* const hits = hits_ == nullptr               ? "no hits"
                           : best_first_                  ? "hits by best windows first"
                           : request_.sort.led_by_score() ? "hits by block-max scores"
                                                          : "hits by every match";
  return fmt::format("{}, {}", hits,
                     request_.visits_all_matches() ? "all matches visited"
                     : counting()                  ? "matches counted"
                                                   : "no count");
}

}  // namespace troupe
