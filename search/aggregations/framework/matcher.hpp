#pragma once

#include "search/aggregations/framework/block.hpp"
#include "search/fetch/side_query.hpp"

namespace troupe::aggs {

/// A query as a filter on one shard.
class Matcher {
 public:
  Matcher(const Query& query, ShardContext& shard) : weight_(weigh_aside(query, shard, Scoring::none())) {}

  /// Keeps those of `docs` that match.
  void keep(const SegmentView& segment, DocWindow& docs) {
    if (segment_ != &segment) {
      scorer_ = weight_->scorer(segment);
      segment_ = &segment;
    }
    scorer_ == nullptr ? docs.clear() : scorer_->match(docs);
  }

 private:
  WeightPtr weight_;
  const SegmentView* segment_ = nullptr;
  ScorerPtr scorer_;
};

}  // namespace troupe::aggs
