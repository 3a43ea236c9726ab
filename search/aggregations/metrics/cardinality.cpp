#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "index/mapping/values/geo_point.hpp"
#include "search/aggregations/framework/reduction.hpp"
#include "search/aggregations/metrics/count_results.hpp"
#include "search/aggregations/partials/partial_metric.hpp"
#include "search/aggregations/sketches/distinct_sketch.hpp"
#include "search/aggregations/values/key_source.hpp"
#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

/// The finaliser of SplitMix64: a bijection, so that distinct numbers never collide.
std::uint64_t hash_number(std::uint64_t bits) {
  bits += 0x9E3779B97F4A7C15ULL;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9ULL;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL;
  return bits ^ bits >> 31;
}

// A number has one hash whatever its type, so that it counts once across indices. Transforms store these hashes.

std::uint64_t hash_unsigned(std::uint64_t number) {
  return hash_number(number <= INT64_MAX ? number : hash_number(number));
}

std::uint64_t hash_real(double number) {
  const auto bits = std::bit_cast<std::uint64_t>(std::isnan(number) ? double{NAN} : number);
  if (number >= 0x1p63 && number < 0x1p64) return hash_unsigned(static_cast<std::uint64_t>(number));
  const std::int64_t whole = number >= -0x1p63 && number < 0x1p63 ? static_cast<std::int64_t>(number) : 0;
  const bool is_whole = std::bit_cast<std::uint64_t>(static_cast<double>(whole)) == bits;
  return hash_number(is_whole ? static_cast<std::uint64_t>(whole) : hash_number(bits));
}

class CardinalityCollector final : public Collector {
 public:
  CardinalityCollector(const BoundValues& values, std::uint32_t threshold) : bound_(values), threshold_(threshold) {
    if (values.numeric()) {
      numbers_.emplace(values);
    } else if (values.script != nullptr || values.spells_numbers) {
      scripted_ = value_keys(values);
    } else if (!values.missing.is_null()) {
      missing_ = values.type == geo_values ? hash_number(encode_geo_point(parse_geo_point(values.missing)))
                                           : hash_bytes(values.format->parse_term(values.missing));
    }
  }

  void collect(const Block& block) override {
    grow(sketches_, block.owner_limit(), DistinctSketch(threshold_));
    if (block.owner_limit() == 1 && mark_terms(block)) return;
    const Values<std::uint64_t> hashes = read_hashes(block);
    if (block.owners() == nullptr) return sketches_[block.owner()].add(hashes.values);
    for (std::size_t i = 0; i < hashes.size(); ++i)
      sketches_[block.owners()[hashes.place(i)]].add(hashes.values.subspan(i, 1));
  }

  void finish() override { add_marked(); }

  AggregationTable build(Owners owners) override {
    AggregationTable table;
    Pacer pacer;
    for (const BucketId owner : owners) {
      table.sketches.push_back(owner < sketches_.size() ? sketches_[owner].serialize() : "");
      pacer.tick(1 + table.sketches.back().size() / 64);
    }
    return table;
  }

 private:
  /// For the first owner, a plain field's terms are only marked by ordinal, and each goes into the sketch once for
  /// each segment. Returns whether that applies.
  bool mark_terms(const Block& block) {
    if (numbers_ || scripted_ || missing_ || bound_.type == geo_values) return false;
    const SegmentField* field = reader_.field(block);
    if (field == nullptr) return true;
    if (field != marked_field_) {
      add_marked();
      grow(marked_, field->terms().size() / 64 + 1);
      marked_field_ = field;
    }
    const auto mark = [words = marked_.data()](std::uint32_t ordinal) {
      words[ordinal / 64] |= 1ULL << (ordinal % 64);
    };
    // All terms of a small dictionary are soon marked.
    constexpr std::size_t few_terms = 8192;
    const std::size_t term_count = field->terms().size();
    const auto add_marks = [](std::size_t marks, std::uint64_t word) { return marks + std::popcount(word); };
    if (term_count <= few_terms &&
        std::accumulate(marked_.data(), marked_.data() + term_count / 64 + 1, std::size_t{0}, add_marks) == term_count)
      return true;
    if (BlockArray<std::uint32_t> ordinals; gather_one_each(field->column(), block, ordinals.data())) {
      std::for_each_n(ordinals.begin(), block.size(), mark);
    } else {
      std::ranges::for_each(reader_.read(block).values, mark);
    }
    return true;
  }

  void add_marked() {
    if (marked_field_ == nullptr) return;
    const std::span<const std::uint64_t> by_ordinal = marked_field_->term_hashes();
    std::array<std::uint64_t, 64> hashes;
    Pacer pacer;
    for (std::size_t w = 0; w * 64 < by_ordinal.size(); ++w) {
      std::size_t size = 0;
      for_each_bit(std::exchange(marked_[w], 0), w * 64,
                   [&](std::size_t ordinal) { hashes[size++] = by_ordinal[ordinal]; });
      if (size != 0) sketches_.front().add({hashes.data(), size});
      pacer.tick();
    }
  }

  template <class T, class Hash>
  Values<std::uint64_t> hash_all(const Values<T>& values, Hash hash) {
    const std::span<std::uint64_t> hashes = hashes_.take(values.size());
    std::ranges::transform(values.values, hashes.begin(), hash);
    return {hashes, values.places};
  }

  Values<std::uint64_t> read_hashes(const Block& block) {
    if (scripted_) return hash_all(scripted_->read(block), [&](Code code) { return hash_bytes(scripted_->key(code)); });
    if (numbers_ && bound_.kind == ValueStyle::Kind::real) {
      return hash_all(numbers_->reals(block), [](double number) { return hash_real(number); });
    }
    if (numbers_ && bound_.kind == ValueStyle::Kind::unsigned_integer) {
      return hash_all(numbers_->integers(block),
                      [](std::int64_t stored) { return hash_unsigned(sortable_unsigned(stored)); });
    }
    if (numbers_) return hash_all(numbers_->integers(block), [](std::int64_t number) { return hash_number(number); });

    Values<std::uint64_t> hashes;
    if (bound_.type == geo_values) {
      hashes = hash_all(reader_.read(block), [](std::int64_t point) { return hash_number(point); });
    } else if (const SegmentField* field = reader_.field(block)) {
      const std::uint64_t* by_ordinal = field->term_hashes().data();
      hashes = hash_all(reader_.read(block), [by_ordinal](std::int64_t ordinal) { return by_ordinal[ordinal]; });
    }
    return missing_ ? filled_.with_missing(hashes, block, *missing_) : hashes;
  }

  BoundValues bound_;
  std::uint32_t threshold_;
  ColumnReader reader_{bound_};
  std::optional<NumberSource> numbers_;
  KeySourcePtr scripted_;
  std::optional<std::uint64_t> missing_;
  ValueBuffer<std::uint64_t> hashes_;
  ValueBuffer<std::uint64_t> filled_;
  std::vector<DistinctSketch> sketches_;
  const SegmentField* marked_field_ = nullptr;
  std::vector<std::uint64_t> marked_;
};

class Cardinality final : public Aggregation {
 public:
  explicit Cardinality(Definition& definition)
      : Aggregation(definition, Shape::one_value), values_(ValueSpec::parse(definition, any_values, string_values)) {
    if (values_.format) throw content_error("[cardinality] unknown field [format]");
    const std::int64_t threshold = definition.fields.take_long("precision_threshold").value_or(3000);
    if (threshold < 0) {
      throw illegal_argument("[precisionThreshold] must be greater than or equal to 0. Found [{}] in [{}]", threshold,
                             name);
    }
    threshold_ = std::min<std::int64_t>(threshold, 40'000);
    const std::string hint = definition.fields.take_string("execution_hint").value_or("direct");
    if (hint != "direct" && hint != "ordinals") {
      throw illegal_argument("Unknown execution_hint: [{}], expected any of [direct, ordinals]", hint);
    }
  }

  CollectorPtr bind(ShardScope& scope) const override {
    return std::make_unique<CardinalityCollector>(BoundValues(scope, *this, values_), threshold_);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    std::vector<double> counts(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      DistinctSketch merged(threshold_);
      for (const Part& part : rows[row]) {
        merged.merge(part.table->sketches[part.index]);
        reduction.pacer.tick(1 + part.table->sketches[part.index].size() / 32);
      }
      counts[row] = static_cast<double>(merged.estimate());
    }
    return std::make_unique<CountResults>(type, std::move(counts));
  }

  AggregationTable combine(const Combination& rows) const override {
    return rows.merge_sketches(DistinctSketch(threshold_));
  }

  std::vector<double> order_values(const AggregationTable& table, std::string_view /*property*/) const override {
    std::vector<double> counts;
    Pacer pacer;
    for (const std::string& sketch : table.sketches) {
      counts.push_back(static_cast<double>(DistinctSketch::estimate_of(sketch, threshold_)));
      pacer.tick(1 + sketch.size() / 32);
    }
    return counts;
  }

  PartialMetricPtr partial_form() const override { return partial_cardinality(threshold_); }

 private:
  ValueSpec values_;
  std::uint32_t threshold_;
};

}  // namespace

AggregationPtr make_cardinality(Definition& definition) { return make_aggregation<Cardinality>(definition); }

}  // namespace troupe::aggs
