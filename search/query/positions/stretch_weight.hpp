#pragma once

#include <functional>

#include "search/query/positions/stretch_rule.hpp"

namespace troupe {

/// Scores a document of one segment by its stretches, of which it has at least one.
class StretchScoring {
 public:
  virtual ~StretchScoring() = default;
  /// How often the rule occurs, where a loose stretch counts for less than one.
  virtual float freq(const Stretches& stretches) const = 0;
  virtual float score(const SegmentView& view, DocId doc, float freq) const = 0;
  virtual Explanation explain(const SegmentView& view, DocId doc, float freq, const std::string& rule) const = 0;
};

/// Which occurrences of a rule's terms a highlighter marks.
enum class Marked { everywhere, within_stretches };
struct StretchMarks {
  Marked marked;
  float boost;
};

/// The documents in which `rule` finds a stretch.
WeightPtr stretch_weight(ShardContext& shard, StretchRule rule, std::unique_ptr<const StretchScoring> scoring,
                         StretchMarks marks);

}  // namespace troupe
