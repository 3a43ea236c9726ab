#include "search/aggregations/buckets/number_range_collector.hpp"

#include <algorithm>
#include <cmath>

#include "search/aggregations/values/number_source.hpp"

namespace troupe::aggs {
namespace {

/// What a field of floats would keep of `number`; the number itself if that is beyond the field.
double as_stored(const FieldType& field, double number) {
  if (!std::isfinite(number)) return number;
  try {
    return decode_number(field.encoding(), field.number_range({.from = number, .to = number}).min);
  } catch (const Error& error) {
    if (error.status != 400) throw;
    return number;
  }
}

class NumberRangeCollector : public RangeCollector {
 public:
  /// `compared` are the ranges in terms of what `read` gives.
  NumberRangeCollector(const Aggregation& aggregation, BoundValues values, std::span<const NumberRange> ranges,
                       std::span<const NumberRange> compared)
      : RangeCollector(values.scope, aggregation, compared), source_(std::move(values)) {
    if (source_.bound.field == nullptr) return;
    for (const NumberRange& range : ranges) stored_.push_back(source_.column_range(range.from, range.to));
  }

  // The column answers a range for a whole window without decoding it, mostly from the bounds of its blocks. That beats
  // placing each number, unless the window's numbers are few, or spread over many ranges.
  void collect(const Block& block) final {
    constexpr std::size_t docs_per_pass = 128;
    const std::size_t most_passes =
        block.owners() != nullptr ? 1 : std::min<std::size_t>(12, 1 + block.size() / docs_per_pass);
    const Column* column = source_.plain_column(block);
    const ValueBounds bounds = column == nullptr ? ValueBounds() : block.bounds(*column);
    const auto reaches = [&](ValueBounds range) { return range.overlaps(bounds); };
    if (column == nullptr || static_cast<std::size_t>(std::ranges::count_if(stored_, reaches)) > most_passes) {
      return distribute(block, read(block));
    }
    for (std::uint32_t slot = 0; slot < slots_; ++slot) {
      if (!reaches(stored_[slot])) continue;
      DocWindow docs = block.window();
      column->keep_range(stored_[slot], docs);
      buckets_.add(block, docs, slot, slots_);
    }
  }

 protected:
  virtual Values<double> read(const Block& block) { return source_.reals(block); }

  NumberSource source_;

 private:
  /// The ranges in the column's encoding.
  std::vector<ValueBounds> stored_;
};

/// The ends of some ranges. A number's rank is how many of them it reaches, and ranks compare with those of
/// the ends as the numbers do.
class EndRanks {
 public:
  explicit EndRanks(std::span<const NumberRange> ranges) {
    for (const NumberRange& range : ranges) ends_.insert(ends_.end(), {range.from, range.to});
    sort_paced(ends_, std::less());
  }

  double of(WideNumber number) const {
    return static_cast<double>(std::ranges::upper_bound(ends_, number) - ends_.begin());
  }
  std::vector<NumberRange> of(std::vector<NumberRange> ranges) const {
    for (NumberRange& range : ranges) range = {of(range.from), of(range.to)};
    return ranges;
  }

 private:
  std::vector<WideNumber> ends_;
};

/// For integers and ends that doubles cannot tell apart.
class LargeIntegerRangeCollector final : public NumberRangeCollector {
 public:
  LargeIntegerRangeCollector(const Aggregation& aggregation, BoundValues values, const std::vector<NumberRange>& ranges,
                             EndRanks ranks)
      : NumberRangeCollector(aggregation, std::move(values), ranges, ranks.of(ranges)), ranks_(std::move(ranks)) {}

 private:
  Values<double> read(const Block& block) override {
    const Values<std::int64_t> integers = source_.integers(block);
    const std::span<double> ranks = buffer_.take(integers.size());
    const bool is_signed = source_.bound.kind == ValueStyle::Kind::integer;
    std::ranges::transform(integers.values, ranks.begin(), [&](std::int64_t value) {
      return ranks_.of(is_signed ? static_cast<WideNumber>(value) : static_cast<WideNumber>(sortable_unsigned(value)));
    });
    return {ranks, integers.places};
  }

  EndRanks ranks_;
  ValueBuffer<double> buffer_;
};

}  // namespace

CollectorPtr make_number_range_collector(const Aggregation& aggregation, BoundValues values,
                                         std::vector<NumberRange> ranges) {
  const FieldType* field = values.script == nullptr ? values.field : nullptr;
  if (field != nullptr && holds_fractions(field->encoding())) {
    Pacer pacer;
    for (NumberRange& range : ranges) {
      for (WideNumber* end : {&range.from, &range.to}) *end = as_stored(*field, static_cast<double>(*end));
      pacer.tick(64);
    }
    if (!values.missing.is_null()) values.missing = as_stored(*field, values.missing.as_double());
  }
  const auto is_large = [](WideNumber end) { return std::isfinite(end) && std::abs(end) >= 0x1p53; };
  if (field != nullptr && values.kind != ValueStyle::Kind::real &&
      std::ranges::any_of(ranges,
                          [&](const NumberRange& range) { return is_large(range.from) || is_large(range.to); })) {
    return std::make_unique<LargeIntegerRangeCollector>(aggregation, std::move(values), ranges, EndRanks(ranges));
  }
  return std::make_unique<NumberRangeCollector>(aggregation, std::move(values), ranges, ranges);
}

}  // namespace troupe::aggs
