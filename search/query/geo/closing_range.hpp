#pragma once

#include "search/scoring/filter_scorers.hpp"

namespace troupe {

/// Follows a range of a column's values that closes in as better hits are found. Making a scorer may cost as much as
/// it has matches, so one serves until the range has halved. The arguments must outlive it.
class ClosingRange {
 public:
  ClosingRange(const Column& column, WorkCounters& work) : column_(column), work_(work) {}

  /// Keeps at least those of `docs` that have a value within `range`.
  void keep(ValueBounds range, DocWindow& docs) {
    if (!scored_.contains(range) || width(range) < width(scored_) / 2) {
      scorer_ = column_scorer(column_, {range}, 0, work_);
      scored_ = range;
    }
    scorer_ == nullptr ? docs.clear() : scorer_->match(docs);
  }

 private:
  static std::uint64_t width(ValueBounds range) {
    return static_cast<std::uint64_t>(range.max) - static_cast<std::uint64_t>(range.min);
  }

  const Column& column_;
  WorkCounters& work_;
  ValueBounds scored_;
  ScorerPtr scorer_;
};

}  // namespace troupe
