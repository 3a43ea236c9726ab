#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <vector>

#include "search/phases/search_request.hpp"
#include "search/phases/shard_part.hpp"
#include "search/phases/shard_results.hpp"
#include "search/sort/top_groups.hpp"

namespace troupe {

/// Finds a shard's best hits, counts its matches and feeds its aggregations, a window of documents at a time.
///
/// A window is read for as much as is still wanted of it. While the total is open, or with aggregations, all its
/// matches are found as a bitset. For the page alone, a window or a block is skipped when its bound on the score or on
/// the first sort key cannot beat the bottom; under a field sort the most promising windows come first, so that the
/// bottom is soon good.
class QueryPhase {
 public:
  /// All of these must outlive the phase.
  struct Parts {
    const SearchRequest& request;
    ShardContext& shard;
    ShardSort& sort;
    const Weight& matcher;
    /// May be null.
    const Weight* post_filter;
  };

  /// `after` is the last hit of a scroll's page before this one; the total is then known already.
  QueryPhase(const Parts& parts, const std::optional<Hit>& after);

  /// Fills in `can_match` and `best`.
  void survey(ShardSurvey& survey);
  /// Ends early, with `timed_out`, if the fiber is interrupted. `aggregations` may be null, and so may `part`, for all
  /// of the shard.
  void run(ShardAggregations* aggregations, ShardPart* part);
  /// Once, after `run`.
  ShardResult take_result();

  // These may be called between slices.

  void receive(Limits limits) { pending_ = std::move(limits); }
  Findings take_findings();

 private:
  struct Window {
    /// No document in it has a better rank.
    std::int64_t best;
    DocId base;
  };

  /// Null if nothing in the segment can match. Each is made once.
  Scorer* scorer_of(const SegmentView& segment);
  ValueBounds ranks_of(const SegmentView& segment, DocId from, DocId to);
  std::vector<const SegmentView*> order_segments();
  void heed_limits();
  void tighten(const Limits& limits);
  DocId next_open(const SegmentView& segment, DocId from) const;
  /// Whether the window is for this part to search.
  bool takes(const SegmentView& segment, DocId base);
  bool counting() const;
  bool finished() const;

  void search_segment(const SegmentView& segment);
  bool can_prospect() const;
  /// Counts what is still to be counted of the segment, and finds its hits without windows.
  void prospect_segment(const SegmentView& segment);
  void prospect_span(const SegmentView& segment, DocId from, DocId to);
  /// Returns the matches, if it has seen all and they are few.
  std::optional<std::vector<DocId>> count_span(const SegmentView& segment, DocId from, DocId to);
  void search_window(const SegmentView& segment, DocId base);
  void apply_post_filter(DocWindow& docs);
  /// Takes all matches of a window. Leaves in `docs` those that hits may come from.
  void visit_matches(const SegmentView& segment, DocWindow& docs);
  /// `matched` tells whether `docs` are known to match.
  void find_hits(const SegmentView& segment, DocWindow& docs, bool matched);
  void collect_scored();
  std::string plan() const;

  const SearchRequest& request_;
  ShardContext& shard_;
  ShardSort& sort_;
  const Weight& matcher_;
  const Weight* post_filter_;
  ShardAggregations* aggregations_ = nullptr;
  ShardPart* part_ = nullptr;
  std::optional<TopHits> top_hits_;
  std::optional<TopGroups> top_groups_;
  /// One of the two above; null if no hits are wanted.
  HitCollector* hits_ = nullptr;
  bool scored_;
  bool best_first_;

  std::vector<std::optional<ScorerPtr>> scorers_;
  /// For the current segment.
  Scorer* scorer_ = nullptr;
  ScorerPtr post_filter_scorer_;
  bool segment_counted_ = false;
  std::unique_ptr<ScoredDocs> found_;

  std::optional<Limits> pending_;
  bool enough_hits_;
  std::uint64_t reported_matches_ = 0;
  std::chrono::steady_clock::time_point start_;
  ShardResult result_;
};

}  // namespace troupe
