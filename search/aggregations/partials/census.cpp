// `_census`, for transforms: counts of all of each index's documents, whatever the query, from which a transform tells
// whether some were deleted or replaced. The result is an object by the indices' UUIDs, with these members:
//
// - `docs`, `carried`: the documents that were created up to the checkpoints `until`, and up to `since`;
// - `unchanged`: those that were last written up to `since`;
// - `behind`: the shards that lack writes up to `until`;
// - `multi_valued`: the shards in which one of `fields` may have several values for a document.

#include <algorithm>
#include <array>
#include <map>

#include "index/mapping/mapping.hpp"
#include "search/aggregations/framework/collector.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/partials/member_results.hpp"
#include "search/aggregations/partials/write_span.hpp"

namespace troupe::aggs {
namespace {

constexpr std::array census_counts = {"docs", "carried", "unchanged", "behind", "multi_valued"};

/// `up_to` is `created_up_to` or `written_up_to`.
std::uint64_t count_up_to(const SegmentView& segment, decltype(written_up_to)& up_to, std::int64_t seq_no) {
  if (segment.segment->field(meta_field::seq_no)->column().bounds().max <= seq_no) return segment.live_count;
  std::uint64_t count = 0;
  for (DocId base = 0; base < segment.segment->doc_count(); base += DocWindow::size, checkpoint())
    count += up_to(*segment.segment, seq_no, segment.live_window(base)).count();
  return count;
}

class CensusCollector final : public Collector {
 public:
  CensusCollector(const ShardContext& shard, WriteSpan::Ends writes, std::span<const std::string> fields)
      : shard_(shard), writes_(writes), fields_(fields) {}

  void collect(const Block& /*block*/) override {}

  AggregationTable build(Owners /*owners*/) override {
    const Snapshot& snapshot = shard_.snapshot();
    std::uint64_t docs = 0;
    std::uint64_t carried = 0;
    std::uint64_t unchanged = 0;
    bool multi_valued = false;
    for (const SegmentView& segment : snapshot.segments()) {
      if (segment.live_count == 0) continue;
      docs += count_up_to(segment, created_up_to, writes_.until);
      carried += count_up_to(segment, created_up_to, writes_.since);
      unchanged += count_up_to(segment, written_up_to, writes_.since);
      multi_valued |= std::ranges::any_of(fields_, [&](const std::string& name) { return has_several(segment, name); });
    }
    const bool behind = snapshot.last_seq_no() < writes_.until;
    return {.sketches = {shard_.index().uuid},
            .counts = {docs, carried, unchanged, behind ? 1U : 0U, multi_valued ? 1U : 0U}};
  }

 private:
  bool has_several(const SegmentView& segment, const std::string& name) const {
    const FieldType* field = shard_.mapping().field(name);
    const SegmentField* stored = field == nullptr ? nullptr : segment.segment->field(field->name());
    return stored != nullptr && (!field->traits().doc_values || stored->column().multi_valued());
  }

  const ShardContext& shard_;
  WriteSpan::Ends writes_;
  std::span<const std::string> fields_;
};

class Census final : public Aggregation {
 public:
  explicit Census(Definition& definition)
      : Aggregation(definition, Shape::no_value),
        writes_(WriteSpan::take(definition.fields)),
        fields_(definition.fields.require("fields").as_strings()) {
    definition.needs.every_shard = true;
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<CensusCollector>(scope.shard, writes_.on(scope.shard), fields_);
  }

  ResultsPtr reduce(Reduction& /*reduction*/, const Rows& rows) const override {
    std::map<std::string, std::array<std::uint64_t, census_counts.size()>> indices;
    for (const Part& part : rows[0]) {
      auto& totals = indices[part.table->sketches.front()];
      std::ranges::transform(totals, part.table->counts, totals.begin(), std::plus());
    }
    Json result = Json::object();
    for (const auto& [uuid, totals] : indices) {
      for (std::size_t i = 0; i < totals.size(); ++i) result[uuid][census_counts[i]] = totals[i];
    }
    auto results = std::make_unique<MemberResults>(type);
    results->add(result);
    return results;
  }

 private:
  WriteSpan writes_;
  std::vector<std::string> fields_;
};

}  // namespace

AggregationPtr make_census(Definition& definition) { return make_aggregation<Census>(definition); }

}  // namespace troupe::aggs
