// `histogram` and `date_histogram`.

#include <cmath>

#include "search/aggregations/buckets/binning.hpp"
#include "search/aggregations/buckets/histogram_results.hpp"
#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/framework/bucket_order.hpp"
#include "search/aggregations/framework/buckets.hpp"
#include "search/aggregations/framework/key_merge.hpp"

namespace troupe::aggs {
namespace {

class HistogramCollector final : public Collector {
 public:
  HistogramCollector(const Aggregation& aggregation, const BoundValues& values, const Binning& binning,
                     HistogramBounds::Resolved hard_bounds)
      : keys_(values, binning, hard_bounds), buckets_(values.scope, aggregation.children.aggregations) {}

  void collect(const Block& block) override {
    const auto take = [&](Code code, const DocWindow& docs) {
      buckets_.add(Block(block.origin(), docs, index_.add(block.owner(), code)));
    };
    if (block.owners() == nullptr && keys_.split(block, take)) return;
    if (collect_by_slots(block)) return;
    const Values<BucketId> found = index_.add(block, keys_.read(block));
    buckets_.add(block, found, index_.size());
  }

  void finish() override { buckets_.finish(); }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    std::vector<BucketId> buckets;
    Pacer pacer;
    for (const BucketId owner : owners) {
      const std::span<const BucketId> sorted = index_.sorted(owner);
      for (const BucketId bucket : sorted) {
        table.keys.push_back(keys_.key(index_.code(bucket)));
        buckets.push_back(bucket);
        pacer.tick();
      }
      table.ends.push_back(buckets.size());
    }
    buckets_.build(buckets, table);
    return table;
  }

 private:
  /// Where the block's owners and buckets make few pairs, each of those is looked up once.
  bool collect_by_slots(const Block& block) {
    const BucketId* const owners = block.owners();
    const std::uint32_t rows = owners == nullptr ? 1 : block.owner_limit();
    grow(slots_, block.size());
    BucketId* const slots = slots_.data();
    const std::span<const Code> codes = keys_.read_slots(block, std::min(block.size(), 8 * block.size() / rows), slots);
    if (codes.empty()) return false;
    known_.assign(rows * codes.size(), no_bucket);
    BucketId* const known = known_.data();
    for (std::uint32_t i = 0, size = block.size(); i < size; ++i) {
      BucketId& bucket = known[(owners == nullptr ? 0 : owners[i] * codes.size()) + slots[i]];
      if (bucket == no_bucket) [[unlikely]]
        bucket = index_.add(block.owner_at(i), codes[slots[i]]);
      slots[i] = bucket;
    }
    buckets_.add(block, {{slots, block.size()}}, index_.size());
    return true;
  }

  BinKeys keys_;
  BucketIndex index_;
  Buckets buckets_;
  std::vector<BucketId> slots_;
  /// By owner and slot.
  std::vector<BucketId> known_;
};

class Histogram final : public Aggregation {
 public:
  explicit Histogram(Definition& definition)
      : Aggregation(definition, Shape::many_buckets),
        values_(ValueSpec::parse(definition, numeric_values | range_values,
                                 type == "histogram" ? number_values : date_values)),
        binning_(Binning::parse(definition.fields, type != "histogram", values_)),
        extended_bounds_(HistogramBounds::take(definition.fields, "extended_bounds")),
        hard_bounds_(HistogramBounds::take(definition.fields, "hard_bounds")),
        keyed_(definition.fields.take_bool("keyed").value_or(false)) {
    const std::int64_t least = definition.fields.take_long("min_doc_count").value_or(0);
    if (least < 0)
      throw illegal_argument("[minDocCount] must be greater than or equal to 0. Found [{}] in [{}]", least, name);
    min_doc_count_ = least;
    if (const Json* order = definition.fields.take("order")) order_ = BucketOrder::parse(*order, children);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const BoundValues values(scope, *this, values_);
    scope.shard.volatile_answer |= extended_bounds_.uses_now() || hard_bounds_.uses_now();
    HistogramBounds::Resolved hard;
    if (values.kind != ValueStyle::Kind::unmapped) {
      hard = hard_bounds_.resolve(binning_, *values.format, scope.shard.now_millis());
      const auto extended = extended_bounds_.resolve(binning_, *values.format, scope.shard.now_millis());
      if ((hard.min && extended.min && *extended.min < *hard.min) ||
          (hard.max && extended.max && *extended.max > *hard.max)) {
        throw illegal_argument("Extended bounds have to be inside hard bounds in [{}]", name);
      }
    }
    return std::make_unique<HistogramCollector>(*this, values, binning_, hard);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    const ValueFormatPtr format = reduction.format(*this);
    auto results = std::make_unique<HistogramResults>(type, keyed_, binning_.dates.has_value(), format);
    results->next_key = [this](std::uint32_t /*row*/, double key) { return binning_.next(key); };
    HistogramBounds::Resolved extended = extended_bounds_.resolve(binning_, *format, reduction.now_millis);
    const double offset = binning_.dates ? static_cast<double>(binning_.dates->offset) : 0;
    if (extended.min) extended.min = binning_.floor(*extended.min + offset);
    if (extended.max) *extended.max += offset;

    Rows buckets;
    for (std::uint32_t row = 0; row < rows.size(); ++row) merge_row(reduction, rows[row], extended, buckets, *results);
    reduction.reduce_aggregations(children, buckets, results->children);
    if (order_.criteria.size() > 1 || order_.criteria.front().descending) sort_buckets(*results);
    reduction.run_pipelines(children, results->children, results.get());
    return results;
  }

 private:
  void merge_row(Reduction& reduction, std::span<const Part> parts, HistogramBounds::Resolved extended, Rows& buckets,
                 HistogramResults& results) const {
    results.rows.emplace_back();
    const auto add = [&](double key, std::uint64_t doc_count) {
      reduction.count_buckets(1);
      results.add(key, doc_count);
      buckets.close_row();
    };
    // The key of the next bucket, should it be empty. Where doubles are too coarse for the interval, there is none.
    double gap = min_doc_count_ == 0 ? extended.min.value_or(NAN) : NAN;
    const auto after = [&](double key) {
      reduction.pacer.tick(4);
      const double next = min_doc_count_ == 0 ? binning_.next(key) : NAN;
      return next > key ? next : NAN;
    };
    for (KeyMerge merge(parts); merge.peek() != nullptr;) {
      const auto key = static_cast<double>(key_number(*merge.peek()));
      for (; gap < key; gap = after(gap)) add(gap, 0);
      const std::uint64_t doc_count = merge.take(&buckets);
      doc_count < min_doc_count_ ? buckets.drop_row() : add(key, doc_count);
      gap = after(key);
    }
    for (; extended.max && gap <= *extended.max; gap = after(gap)) add(gap, 0);
  }

  void sort_buckets(HistogramResults& results) const {
    std::vector<BucketOrder::Standing> standings;
    standings.reserve(results.keys.size());
    for (std::uint32_t bucket = 0; bucket < results.keys.size(); ++bucket) {
      standings.push_back(
          {number_key(results.keys[bucket]), results.doc_counts[bucket], order_.values(results.children, bucket)});
    }
    for (std::vector<std::uint32_t>& row : results.rows) {
      sort_paced(row, [&](std::uint32_t a, std::uint32_t b) { return order_.before(standings[a], standings[b]); });
    }
  }

  ValueSpec values_;
  Binning binning_;
  HistogramBounds extended_bounds_;
  HistogramBounds hard_bounds_;
  bool keyed_;
  std::uint64_t min_doc_count_ = 0;
  BucketOrder order_ = BucketOrder::by_key();
};

}  // namespace

AggregationPtr make_histogram(Definition& definition) { return make_aggregation<Histogram>(definition); }

}  // namespace troupe::aggs
