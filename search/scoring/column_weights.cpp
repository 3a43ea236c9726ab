// Weights that are answered without postings.

#include <algorithm>

#include "base/pacing.hpp"
#include "search/scoring/filter_scorers.hpp"
#include "search/scoring/shard_context.hpp"
#include "search/scoring/weights.hpp"

namespace troupe {
namespace {

class PresenceScorer final : public ConstantScorer {
 public:
  PresenceScorer(const Presence& docs, float score) : ConstantScorer(score), docs_(docs) {}

  void match(DocWindow& docs) override { docs_.keep(docs); }
  std::uint64_t cost() const override { return docs_.count(); }
  std::optional<std::uint32_t> count() const override { return docs_.count(); }

 private:
  Presence docs_;
};

class ColumnScorer final : public ConstantScorer {
 public:
  ColumnScorer(const Column& column, std::vector<ValueBounds> ranges, float score, WorkCounters& work,
               RangeFilter::Screen screen)
      : ConstantScorer(score), filter_(column, std::move(ranges), std::move(screen)), work_(work) {}

  void match(DocWindow& docs) override { filter_.keep(docs, work_.blocks_skipped); }
  std::uint64_t cost() const override { return filter_.estimate(); }
  std::optional<std::uint32_t> count() const override { return filter_.count(); }
  DocId next_candidate(DocId from) override { return filter_.next_candidate(from, work_.blocks_skipped); }

 private:
  RangeFilter filter_;
  WorkCounters& work_;
};

}  // namespace

ScorerPtr presence_scorer(const Presence& docs, float score) { return std::make_unique<PresenceScorer>(docs, score); }

ScorerPtr column_scorer(const Column& column, std::vector<ValueBounds> ranges, float score, WorkCounters& work,
                        RangeFilter::Screen screen) {
  std::erase_if(ranges, [&](ValueBounds range) { return !range.overlaps(column.bounds()); });
  if (ranges.empty()) return nullptr;
  if (ranges[0].contains(column.bounds())) return presence_scorer(column.presence(), score);
  return std::make_unique<ColumnScorer>(column, std::move(ranges), score, work, std::move(screen));
}

WeightPtr all_weight(float score) {
  return std::make_shared<FilterWeight>("*:*", score, [score](const SegmentView& view) {
    return presence_scorer(Presence(nullptr, view.segment->doc_count(), view.segment->doc_count()), score);
  });
}

WeightPtr none_weight(std::string reason) {
  return std::make_shared<FilterWeight>("MatchNoDocsQuery(\"" + std::move(reason) + "\")", 1,
                                        [](const SegmentView& /*view*/) { return nullptr; });
}

WeightPtr exists_weight(std::string field, float score) {
  std::string description = "FieldExistsQuery [field=" + field + "]";
  return std::make_shared<FilterWeight>(std::move(description), score,
                                        [field = std::move(field), score](const SegmentView& view) {
                                          const SegmentField* const held = view.segment->field(field);
                                          return held == nullptr ? nullptr : presence_scorer(held->presence(), score);
                                        });
}

WeightPtr number_weight(ShardContext& shard, std::string field, std::vector<ValueBounds> ranges, float score,
                        std::string description) {
  sort_paced(ranges, {}, &ValueBounds::min);
  std::vector<ValueBounds> disjoint;
  for (const ValueBounds range : ranges) {
    if (range.empty()) continue;
    const bool touches =
        !disjoint.empty() && (range.min <= disjoint.back().max || range.min - 1 == disjoint.back().max);
    touches ? disjoint.back().extend(range) : disjoint.push_back(range);
  }
  auto make = [field = std::move(field), disjoint = std::move(disjoint), score,
               &work = shard.work](const SegmentView& view) {
    const SegmentField* const held = view.segment->field(field);
    return held == nullptr ? nullptr : column_scorer(held->column(), disjoint, score, work);
  };
  return std::make_shared<FilterWeight>(std::move(description), score, std::move(make));
}

}  // namespace troupe
