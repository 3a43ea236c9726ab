#pragma once

#include <vector>

#include "search/aggregations/terms/term_plan.hpp"
#include "search/aggregations/values/key_source.hpp"

namespace troupe::aggs {

/// All the terms that one shard has counted for one aggregation, by owner and in no order. It has either tallies or
/// entries.
struct TermTable {
  /// Counts that are left by a segment's own ordinals, because its leaders are likely to be all that is read of them.
  struct Piece {
    std::shared_ptr<const SegmentOrdinals> segment;
    /// As those of a `Tally`.
    std::vector<std::uint32_t> cells;
    bool dense = false;
    std::uint64_t total = 0;
    /// Ordinals with their counts. No other term has a count above `cutoff`.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> leaders{};
    std::uint32_t cutoff = 0;
  };

  /// The plain counts of one owner.
  struct Tally {
    /// Counts by code if `dense`. Otherwise the first `total` are codes, one for each document that has it.
    std::vector<std::uint32_t> cells;
    std::uint64_t total = 0;
    bool dense = false;
    /// They count besides.
    std::vector<Piece> pieces;
  };

  std::uint32_t begin(BucketId owner) const { return owner == 0 ? 0 : end(owner - 1); }
  std::uint32_t end(BucketId owner) const { return owner < ends.size() ? ends[owner] : codes.size(); }

  /// These two are set where the table leaves its shard. The plan is the request's.
  const TermPlan* plan = nullptr;
  KeySpacePtr space;

  std::vector<Tally> tallies;

  /// Where each owner's entries end.
  std::vector<std::uint32_t> ends;
  // By entry.
  std::vector<Code> codes;
  std::vector<std::uint64_t> counts;
  /// A child for each criterion of the order that is a value, from `Collector::build_for_order`.
  AggregationTable order;
};

}  // namespace troupe::aggs
