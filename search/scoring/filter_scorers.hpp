#pragma once

// Scorers that give every match one score, and the weight that queries made of them share.

#include <functional>
#include <string>
#include <vector>

#include "index/codec/range_filter.hpp"
#include "search/scoring/description.hpp"
#include "search/scoring/weight.hpp"

namespace troupe {

ScorerPtr presence_scorer(const Presence& docs, float score);
/// Matches the documents with a value within any of `ranges`, which ascend and are disjoint. Null if none can. The
/// arguments must outlive it. It may leave out what `screen` rejects.
ScorerPtr column_scorer(const Column& column, std::vector<ValueBounds> ranges, float score, WorkCounters& work,
                        RangeFilter::Screen screen = nullptr);

/// A weight that is told how to make its scorers.
class FilterWeight : public Weight {
 public:
  using MakeScorer = std::function<ScorerPtr(const SegmentView&)>;

  FilterWeight(std::string description, float score, MakeScorer make)
      : description_(std::move(description)), score_(score), make_(std::move(make)) {}

  ScorerPtr scorer(const SegmentView& segment) const override { return make_(segment); }
  std::string describe() const override { return with_boost(description_, score_); }

 private:
  std::string description_;
  float score_;
  MakeScorer make_;
};

}  // namespace troupe
