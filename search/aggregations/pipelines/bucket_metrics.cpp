// `avg_bucket`, `max_bucket` and their like: a metric over the buckets of a sibling.

#include <cmath>

#include "search/aggregations/metrics/distributions.hpp"
#include "search/aggregations/metrics/statistics.hpp"
#include "search/aggregations/pipelines/pipeline.hpp"

namespace troupe::aggs {
namespace {

class ExtremeResults final : public NumberResults {
 public:
  explicit ExtremeResults(ValueFormatPtr format) : NumberResults("bucket_metric_value", {}, std::move(format)) {}

  void write(std::uint32_t row, Output& out) const override {
    NumberResults::write(row, out);
    out.json.field("keys", keys[row]);
  }

  /// By row: those of the buckets that have the extreme.
  std::vector<Json> keys;
};

class BucketMetric final : public Pipeline {
 public:
  explicit BucketMetric(Definition& definition) : Pipeline(definition), metric_(type.substr(0, type.rfind('_'))) {
    take_one_path(definition);
    take_gap_policy(definition);
    take_format(definition);
    if (metric_ == "extended_stats") sigma_ = take_sigma(definition);
    if (metric_ == "percentiles") {
      percents_ = take_percents(definition);
      keyed_ = definition.fields.take_bool("keyed").value_or(true);
    }
  }

  void check(const Siblings& siblings) const override {
    const Path& path = paths.front();
    const Aggregation* first = siblings.find(path.steps.front());
    if (first == nullptr || (first->shape != Aggregation::Shape::many_buckets && first->type != "significant_text") ||
        path.steps.size() == 1) {
      throw validation_error(fmt::format(
          "The first aggregation in buckets_path must be a multi-bucket aggregation for aggregation [{}], followed by "
          "one of its values, for buckets path: {}",
          name, path.text));
    }
  }

  ResultsPtr apply(Reduction& reduction, const Level& level, BucketResults* /*parent*/) const override {
    const BucketResults& sibling = *level.find(paths.front().steps.front())->buckets();
    std::vector<Series> rows(level.row_count);
    for (std::uint32_t row = 0; row < level.row_count; ++row) {
      for (const std::uint32_t bucket : sibling.rows[row]) {
        const std::optional<double> value = resolve(sibling, bucket, std::span(paths.front().steps).subspan(1));
        if (value && !std::isnan(*value)) rows[row].emplace_back(*value, bucket);
        reduction.pacer.tick(2);
      }
    }
    if (metric_ == "percentiles") return percentiles(rows);
    std::vector<Statistics> statistics(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (const auto& [value, bucket] : rows[row]) statistics[row].add(value);
    }
    if (metric_.ends_with("stats"))
      return std::make_unique<StatisticsResults>(type, std::move(statistics), format_, sigma_);

    std::vector<double> numbers(rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) numbers[row] = *statistics[row].property(metric_, false, 0);
    if (metric_ == "sum" || metric_ == "avg")
      return std::make_unique<NumberResults>("simple_value", std::move(numbers), format_);

    auto results = std::make_unique<ExtremeResults>(format_);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      Json& keys = results->keys.emplace_back(Json::array());
      for (const auto& [value, bucket] : rows[row]) {
        if (value == numbers[row]) keys.push_back(sibling.label(bucket));
        reduction.pacer.tick(4);
      }
    }
    results->numbers = std::move(numbers);
    return results;
  }

 private:
  /// Values, with their buckets.
  using Series = std::vector<std::pair<double, std::uint32_t>>;

  ResultsPtr percentiles(std::vector<Series>& rows) const {
    auto results = std::make_unique<PercentileResults>(type, percents_, keyed_, format_);
    results->numbers.reserve(rows.size() * percents_.size());
    for (Series& series : rows) {
      sort_paced(series, std::less());
      const double last = static_cast<double>(series.size()) - 1;
      for (const double percent : percents_) {
        results->numbers.push_back(series.empty() ? NAN : series[std::llround(percent / 100 * last)].first);
      }
    }
    return results;
  }

  std::string metric_;
  std::optional<double> sigma_;
  std::vector<double> percents_;
  bool keyed_ = true;
};

}  // namespace

PipelinePtr make_bucket_metric(Definition& definition) { return make_pipeline<BucketMetric>(definition); }

}  // namespace troupe::aggs
