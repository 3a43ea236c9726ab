#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "base/mutex.hpp"
#include "search/phases/crew.hpp"
#include "search/phases/search_request.hpp"
#include "search/phases/shard_results.hpp"

namespace troupe {

/// What the parts of one shard's query have in common. The pieces of their crew are, for each segment, its count and
/// then its stretches of a few windows. Thread-safe.
class ShardDivision {
 public:
  explicit ShardDivision(const Snapshot& snapshot);

  std::size_t piece_count() const { return first_pieces_.back(); }

 private:
  friend class ShardPart;

  DocId stretch_docs_;
  /// By segment, and one past the last.
  std::vector<std::size_t> first_pieces_;
  Mutex mutex_;
  /// By segment: whether it is counted as a whole.
  std::vector<bool> counted_ ABSL_GUARDED_BY(mutex_);
  /// The tightest that any part has had.
  Limits limits_ ABSL_GUARDED_BY(mutex_);
  std::uint64_t matches_ ABSL_GUARDED_BY(mutex_) = 0;
};

/// The documents of a shard that one member of a crew searches: those of the stretches that it comes to first.
class ShardPart {
 public:
  /// `request` must outlive it.
  ShardPart(const SearchRequest& request, std::shared_ptr<ShardDivision> division, Crew::Member member)
      : request_(request), division_(std::move(division)), member_(std::move(member)) {}

  /// The first document from `from` on that no other part has; past the segment's end if there is none.
  DocId next_open(const SegmentView& segment, DocId from) const;
  /// Whether the window is this part's to search.
  bool takes(const SegmentView& segment, DocId base);
  /// Whether the segment's matches are counted as a whole, or else by each part in its windows. The first part to ask
  /// decides that for all, by whether it `can`.
  bool counts_whole(const SegmentView& segment, bool can);
  /// After that: whether this part was the first, and so does what is done once for the segment.
  bool came_first(const SegmentView& segment) const {
    return member_.may_take(division_->first_pieces_[segment.index]);
  }

  /// Whether other parts exist, and it has begun a stretch since it last traded with them.
  bool should_trade() const { return trade_due_; }
  /// Tells them this part's limits and all the matches that it has counted, and returns the tightest limits. Each
  /// part's bottom is that of a whole page, so it holds for all.
  const Limits& trade(const std::vector<SortValue>& bottom, bool enough_hits, std::uint64_t matches);

 private:
  std::size_t piece_of(const SegmentView& segment, DocId doc) const;

  const SearchRequest& request_;
  std::shared_ptr<ShardDivision> division_;
  Crew::Member member_;
  bool trade_due_ = false;
  std::uint64_t told_matches_ = 0;
  Limits heard_;
};

}  // namespace troupe
