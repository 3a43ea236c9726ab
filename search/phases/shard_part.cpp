#include "search/phases/shard_part.hpp"

#include <algorithm>
#include <utility>

namespace troupe {

ShardDivision::ShardDivision(const Snapshot& snapshot) : counted_(snapshot.segments().size()) {
  // Longer stretches skip less in the postings, and shorter ones let the parts end together.
  constexpr DocId least_stretches = 32;
  constexpr DocId most_windows = 8;
  DocId docs = 0;
  for (const SegmentView& view : snapshot.segments()) docs += view.segment->doc_count();
  stretch_docs_ = std::clamp<DocId>(docs / DocWindow::size / least_stretches, 1, most_windows) * DocWindow::size;
  first_pieces_.reserve(snapshot.segments().size() + 1);
  first_pieces_.push_back(0);
  for (const SegmentView& view : snapshot.segments())
    first_pieces_.push_back(first_pieces_.back() + 1 + (view.segment->doc_count() + stretch_docs_ - 1) / stretch_docs_);
}

std::size_t ShardPart::piece_of(const SegmentView& segment, DocId doc) const {
  return division_->first_pieces_[segment.index] + 1 + doc / division_->stretch_docs_;
}

DocId ShardPart::next_open(const SegmentView& segment, DocId from) const {
  const DocId stretch = division_->stretch_docs_;
  while (member_.has_company() && from < segment.segment->doc_count() && !member_.may_take(piece_of(segment, from)))
    from += stretch - from % stretch;
  return from;
}

bool ShardPart::takes(const SegmentView& segment, DocId base) {
  const std::size_t piece = piece_of(segment, base);
  if (!member_.take(piece)) return member_.may_take(piece);
  trade_due_ = member_.has_company();
  return true;
}

bool ShardPart::counts_whole(const SegmentView& segment, bool can) {
  ShardDivision& division = *division_;
  const Lock lock(division.mutex_);
  if (member_.take(division.first_pieces_[segment.index])) division.counted_[segment.index] = can;
  return division.counted_[segment.index];
}

const Limits& ShardPart::trade(const std::vector<SortValue>& bottom, bool enough_hits, std::uint64_t matches) {
  trade_due_ = false;
  ShardDivision& division = *division_;
  const Lock lock(division.mutex_);
  Limits& all = division.limits_;
  division.matches_ += matches - std::exchange(told_matches_, matches);
  all.enough_hits |= enough_hits || static_cast<std::int64_t>(division.matches_) > request_.count_up_to;
  if (!bottom.empty() && (all.bottom.empty() || request_.sort.compare(bottom, all.bottom) < 0)) all.bottom = bottom;
  return heard_ = all;
}

}  // namespace troupe
