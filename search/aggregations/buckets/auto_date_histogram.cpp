#include <algorithm>

#include "search/aggregations/buckets/binning.hpp"
#include "search/aggregations/buckets/histogram_results.hpp"
#include "search/aggregations/buckets/intervals.hpp"
#include "search/aggregations/metrics/stats_collector.hpp"

namespace troupe::aggs {
namespace {

/// A unit, and how many of it a bucket may span.
struct DateScale {
  DateRounding::Unit unit;
  std::string_view name;
  char letter;
  std::vector<std::uint32_t> multiples;
};

const std::vector<DateScale>& date_scales() {
  using Unit = DateRounding::Unit;
  static const std::vector<DateScale> scales = {
      {Unit::second, "second", 's', {1, 5, 10, 30}}, {Unit::minute, "minute", 'm', {1, 5, 10, 30}},
      {Unit::hour, "hour", 'h', {1, 3, 12}},         {Unit::day, "day", 'd', {1, 7}},
      {Unit::month, "month", 'M', {1, 3}},           {Unit::year, "year", 'y', {1, 5, 10, 20, 50, 100}}};
  return scales;
}

/// The width of one row's buckets.
struct AutoInterval {
  const DateScale* scale;
  std::uint32_t multiple;
};

class AutoDateResults final : public HistogramResults {
 public:
  AutoDateResults(ValueFormatPtr format, TimeZone zone)
      : HistogramResults("auto_date_histogram", false, true, std::move(format)) {
    next_key = [this, zone](std::uint32_t row, double key) {
      const Binning binning{DateRounding{.unit = intervals[row].scale->unit, .zone = zone}};
      for (std::uint32_t unit = 0; unit < intervals[row].multiple; ++unit) key = binning.next(key);
      return key;
    };
  }

  /// By row.
  std::vector<AutoInterval> intervals;

 private:
  void write_tail(std::uint32_t row, JsonWriter& out) const override {
    out.field("interval", fmt::format("{}{}", intervals[row].multiple, intervals[row].scale->letter));
  }
};

class AutoDateHistogram final : public Aggregation {
 public:
  explicit AutoDateHistogram(Definition& definition)
      : Aggregation(definition, Shape::many_buckets),
        values_(ValueSpec::parse(definition, numeric_values, date_values)),
        target_(take_positive(definition, "buckets", 10)),
        scales_(date_scales()) {
    definition.needs.questions = true;
    values_.time_zone = take_time_zone(definition.fields);
    if (values_.time_zone) zone_ = TimeZone::parse(*values_.time_zone);
    if (const auto finest = definition.fields.take_string("minimum_interval")) {
      while (!scales_.empty() && scales_.front().name != *finest) scales_ = scales_.subspan(1);
      if (scales_.empty())
        throw illegal_argument("minimum_interval must be one of [[year, month, day, hour, minute, second]]");
    }
    const std::uint64_t limit = max_buckets(definition.context.cluster_settings());
    if (target_ > limit) throw too_many_buckets(limit, target_);
  }

  CollectorPtr bind(ShardScope& scope) const override {
    const BoundValues values(scope, *this, values_);
    return std::make_unique<IntervalCollector>(*this, values, make_stats_collector(values, extremes), false);
  }

  ResultsPtr reduce(Reduction& reduction, const Rows& rows) const override {
    auto results = std::make_unique<AutoDateResults>(reduction.format(*this), zone_);
    std::vector<std::vector<double>> boundaries(rows.size());
    for (std::uint32_t row = 0; row < rows.size(); ++row) {
      results->intervals.push_back(draw(reduction, extremes.merge(rows[row]), boundaries[row]));
    }
    reduce_intervals(reduction, *this, rows, boundaries, *results, [&](const Interval& interval) {
      results->add(interval.start, interval.doc_count);
      return true;
    });
    return results;
  }

 private:
  static constexpr KeptStatistics extremes{.min = true, .max = true};

  /// Finds the finest interval that covers the values in `target_` buckets, counted from the first value's unit.
  AutoInterval draw(Reduction& reduction, const Statistics& values, std::vector<double>& boundaries) const {
    if (values.min > values.max) return {&scales_.front(), 1};
    if (!std::isfinite(values.min) || !std::isfinite(values.max))
      throw illegal_argument("[auto_date_histogram] cannot place a value that is not finite: [{}]", name);
    for (const DateScale* scale = scales_.data();; ++scale) {
      const bool last = scale == &scales_.back();
      const Binning binning{DateRounding{.unit = scale->unit, .zone = zone_}};
      const double most = static_cast<double>(target_) * scale->multiples.back();
      const double about = (values.max - values.min) / static_cast<double>(binning.dates->usual_millis());
      if (about > most * 1.1 + 2) {
        if (!last) continue;
        reduction.check_buckets(static_cast<std::uint64_t>(std::min(about, 1e18)));
      }
      std::vector<double> keys;
      for (double key = binning.floor(values.min), end = binning.floor(values.max); key <= end;
           key = binning.next(key)) {
        keys.push_back(key);
        reduction.pacer.tick(4);
      }
      const auto fits = [&](std::uint32_t multiple) { return keys.size() <= std::size_t{target_} * multiple; };
      const auto found = std::ranges::find_if(scale->multiples, fits);
      if (found == scale->multiples.end() && !last) continue;
      const std::uint32_t multiple = found == scale->multiples.end() ? 1 : *found;
      reduction.count_buckets((keys.size() + multiple - 1) / multiple);
      for (std::size_t i = 0; i < keys.size(); i += multiple) boundaries.push_back(keys[i]);
      return {scale, multiple};
    }
  }

  ValueSpec values_;
  std::uint32_t target_;
  std::span<const DateScale> scales_;
  TimeZone zone_;
};

}  // namespace

AggregationPtr make_auto_date_histogram(Definition& definition) {
  return make_aggregation<AutoDateHistogram>(definition);
}

}  // namespace troupe::aggs
