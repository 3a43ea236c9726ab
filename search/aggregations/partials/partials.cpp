// `_partials`, for transforms: what a bucket's documents add up to in each index. The result is an object by the
// indices' UUIDs, with these members:
//
// - `live`: a `Partial` of the sub-aggregations, over the documents that were created up to the checkpoints `until`;
// - `unchanged`: the number of those that were last written up to `since`;
// - `carried`, for the indices that the option of that name lists: a `Partial` over those that were created up to
//   `since`.

#include <algorithm>
#include <array>
#include <map>

#include "index/mapping/field_type.hpp"
#include "search/aggregations/buckets/single_bucket.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/partials/member_results.hpp"
#include "search/aggregations/partials/partial.hpp"
#include "search/aggregations/partials/write_span.hpp"

namespace troupe::aggs {
namespace {

/// The first two are buckets; of the last there is only a count.
enum PartialSlot : std::uint8_t { live_slot, carried_slot, unchanged_slot };
constexpr std::uint32_t partial_buckets = 2;
using SlotDocs = std::array<double, 3>;

class PartialsCollector final : public SlotCollector {
 public:
  PartialsCollector(ShardScope& scope, const Aggregation& aggregation, WriteSpan::Ends writes, bool with_carried)
      : SlotCollector(scope, aggregation, partial_buckets), writes_(writes), with_carried_(with_carried) {}

  void collect(const Block& block) override {
    grow(docs_, block.owner_limit());
    const Segment& segment = *block.segment().segment;
    const DocWindow& all = block.window();
    const std::array windows{created_up_to(segment, writes_.until, all),
                             with_carried_ ? created_up_to(segment, writes_.since, all) : DocWindow(all.base),
                             written_up_to(segment, writes_.since, all)};
    for (std::uint32_t place = 0; place < block.size(); ++place) {
      SlotDocs& docs = docs_[block.owner_at(place)];
      for (std::size_t slot = 0; slot < docs.size(); ++slot)
        docs[slot] += windows[slot].test(block.docs()[place]) ? 1 : 0;
    }
    for (const PartialSlot slot : {live_slot, carried_slot}) buckets_.add(block, windows[slot], slot, slots_);
  }

  /// The table's one sketch is the index's UUID.
  AggregationTable build(Owners owners) override {
    AggregationTable table = SlotCollector::build(owners);
    table.sketches = {scope_.shard.index().uuid};
    for (const BucketId owner : owners) {
      const SlotDocs docs = owner < docs_.size() ? docs_[owner] : SlotDocs();
      table.numbers.insert(table.numbers.end(), docs.begin(), docs.end());
    }
    return table;
  }

 private:
  WriteSpan::Ends writes_;
  bool with_carried_;
  /// By owner.
  std::vector<SlotDocs> docs_;
};

class Partials final : public Aggregation {
 public:
  explicit Partials(Definition& definition)
      : Aggregation(definition, Shape::one_bucket), writes_(WriteSpan::take(definition.fields)) {
    if (const Json* carried = definition.fields.take("carried")) carried_ = carried->as_strings();
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<PartialsCollector>(scope, *this, writes_.on(scope.shard),
                                               std::ranges::count(carried_, scope.shard.index().uuid) != 0);
  }

  ResultsPtr reduce(Reduction& /*reduction*/, const Rows& rows) const override {
    const PartialMetrics metrics(children.aggregations);
    auto results = std::make_unique<MemberResults>(type);
    for (std::uint32_t row = 0; row < rows.size(); ++row, checkpoint()) results->add(by_index(metrics, rows[row]));
    return results;
  }

 private:
  static Json by_index(const PartialMetrics& metrics, std::span<const Part> row) {
    struct Shards {
      std::array<std::vector<Partial>, partial_buckets> partials;
      std::uint64_t unchanged = 0;
    };
    std::map<std::string, Shards> indices;
    for (const Part& part : row) {
      const auto docs = [&](PartialSlot slot) {
        return static_cast<std::uint64_t>(part.table->numbers[part.index * std::tuple_size_v<SlotDocs> + slot]);
      };
      for (const PartialSlot slot : {live_slot, carried_slot}) {
        if (docs(slot) == 0) continue;
        const Part bucket = part.at(part.index * partial_buckets + slot);
        Shards& index = indices[part.table->sketches.front()];
        index.partials[slot].push_back({docs(slot), bucket.table->counts[bucket.index], metrics.states_of(bucket)});
        if (slot == live_slot) index.unchanged += docs(unchanged_slot);
      }
    }
    Json result = Json::object();
    for (const auto& [uuid, index] : indices) {
      result[uuid] = Json::object({{"live", metrics.sum(index.partials[live_slot]).to_json()},
                                   {"carried", metrics.sum(index.partials[carried_slot]).to_json()},
                                   {"unchanged", index.unchanged}});
    }
    return result;
  }

  WriteSpan writes_;
  std::vector<std::string> carried_;
};

}  // namespace

AggregationPtr make_partials(Definition& definition) { return make_aggregation<Partials>(definition); }

}  // namespace troupe::aggs
