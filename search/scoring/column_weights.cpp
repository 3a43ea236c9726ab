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
  ColumnScorer(const Column& column, std::vector<ValueBounds> ranges, float score, WorkCounters& work)
      : ConstantScorer(score), column_(column), ranges_(std::move(ranges)), work_(work) {
    // As if the values were spread evenly.
    const auto width = [](ValueBounds range) {
      return static_cast<double>(range.max) - static_cast<double>(range.min) + 1;
    };
    const ValueBounds all = column.bounds();
    double covered = 0;
    for (const ValueBounds range : ranges_)
      covered += width({std::max(range.min, all.min), std::min(range.max, all.max)});
    cost_ = static_cast<std::uint64_t>(std::min(covered / width(all), 1.0) * column.presence().count());
  }

  void match(DocWindow& docs) override {
    if (ranges_.size() == 1) {
      work_.blocks_skipped += column_.keep_range(ranges_[0], docs);
      return;
    }
    DocWindow any(docs.base);
    constexpr std::size_t most_scans = 8;
    if (ranges_.size() <= most_scans) {
      for (const ValueBounds range : ranges_) {
        DocWindow within = docs;
        column_.keep_range(range, within);
        any.unite(within);
      }
    } else {
      docs.for_each([&](DocId doc) {
        for (Column::Slice rest = column_.slice(doc); !rest.empty(); ++rest.begin) {
          const std::int64_t value = column_.value(rest.begin);
          if (overlaps({value, value})) any.set(doc);
        }
      });
    }
    docs = any;
  }

  std::uint64_t cost() const override { return cost_; }

  DocId next_candidate(DocId from) override {
    for (; from < column_.presence().doc_count(); ++work_.blocks_skipped) {
      const DocId end = DocWindow::base_of(from) + DocWindow::size;
      if (overlaps(column_.bounds(from, end))) return from;
      from = end;
    }
    return no_more_docs;
  }

 private:
  bool overlaps(ValueBounds values) const {
    const auto first = std::ranges::lower_bound(ranges_, values.min, {}, &ValueBounds::max);
    return first != ranges_.end() && first->overlaps(values);
  }

  const Column& column_;
  std::vector<ValueBounds> ranges_;
  WorkCounters& work_;
  std::uint64_t cost_;
};

}  // namespace

ScorerPtr presence_scorer(const Presence& docs, float score) { return std::make_unique<PresenceScorer>(docs, score); }

ScorerPtr column_scorer(const Column& column, std::vector<ValueBounds> ranges, float score, WorkCounters& work) {
  std::erase_if(ranges, [&](ValueBounds range) { return !range.overlaps(column.bounds()); });
  if (ranges.empty()) return nullptr;
  if (ranges[0].contains(column.bounds())) return presence_scorer(column.presence(), score);
  return std::make_unique<ColumnScorer>(column, std::move(ranges), score, work);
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
