// `range` and `date_range`.

#include <algorithm>
#include <cmath>

#include "base/time/date_math.hpp"
#include "search/aggregations/buckets/number_range_collector.hpp"
#include "search/aggregations/buckets/ranges.hpp"
#include "search/aggregations/framework/reduction.hpp"

namespace troupe::aggs {
namespace {

class Range final : public Aggregation {
 public:
  explicit Range(Definition& definition)
      : Aggregation(definition, Shape::many_buckets),
        dates_(type == "date_range"),
        values_(ValueSpec::parse(definition, numeric_values, dates_ ? date_values : number_values)),
        ranges_(take_ranges(definition)),
        keyed_(definition.fields.take_bool("keyed").value_or(false)) {
    if (dates_) values_.time_zone = take_time_zone(definition.fields);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    BoundValues values(scope, *this, values_);
    for (const GivenRange& range : ranges_) {
      for (const Json* end : {&range.from, &range.to}) {
        if (end->is_string() && uses_now(end->string())) scope.shard.volatile_answer = true;
      }
    }
    // Where the field is unmapped, its format is unknown; but no value needs placing either.
    std::vector<NumberRange> ranges = values.kind == ValueStyle::Kind::unmapped
                                          ? std::vector<NumberRange>(ranges_.size())
                                          : resolve(*values.format, scope.shard.now_millis());
    return make_number_range_collector(*this, std::move(values), std::move(ranges));
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    const ValueFormatPtr format = reduction.format(*this);
    return reduce_number_ranges(reduction, *this, rows, resolve(*format, reduction.now_millis), keyed_, format);
  }

 private:
  std::vector<NumberRange> resolve(const ValueFormat& format, std::int64_t now_millis) const {
    const auto number = [&](const Json& end, double open) -> WideNumber {
      if (end.is_null()) return open;
      // A number is a date in the field's format too, which may count seconds.
      if (dates_ && end.is_number()) return format.parse_double(std::to_string(end.as_long()), false, now_millis);
      return end.is_number() || format.raw() ? wide_number(end) : format.parse_double(end, false, now_millis);
    };
    std::vector<NumberRange> ranges;
    Pacer pacer;
    for (const GivenRange& range : ranges_) {
      ranges.push_back({number(range.from, -INFINITY), number(range.to, INFINITY), &range});
      pacer.tick(16);
    }
    sort_ranges(ranges);
    return ranges;
  }

  bool dates_;
  ValueSpec values_;
  std::vector<GivenRange> ranges_;
  bool keyed_;
};

}  // namespace

AggregationPtr make_range(Definition& definition) { return make_aggregation<Range>(definition); }

}  // namespace troupe::aggs
