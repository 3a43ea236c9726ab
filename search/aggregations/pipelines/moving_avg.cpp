#include <algorithm>
#include <array>
#include <cmath>

#include "search/aggregations/buckets/histogram_results.hpp"
#include "search/aggregations/pipelines/series.hpp"
#include "search/script/library/moving_models.hpp"

namespace troupe::aggs {
namespace {

/// A model of `moving_avg`, with its settings.
class AverageModel {
 public:
  AverageModel(const std::string& name, const Json& settings) {
    constexpr std::array<std::string_view, 5> names = {"simple", "linear", "ewma", "holt", "holt_winters"};
    const auto* const found = std::ranges::find(names, name);
    if (found == names.end()) throw parsing_error("no [moving_avg_model] registered for [{}]", name);
    kind_ = static_cast<Kind>(found - names.begin());

    JsonFields fields(settings, "settings");
    constexpr std::array<std::string_view, 3> weight_names = {"alpha", "beta", "gamma"};
    // Grafana leaves the settings of one model in place when another is chosen, so each takes all.
    for (std::size_t i = 0; i < weights_.size(); ++i) {
      weights_[i] = fields.take_double(weight_names[i]).value_or(weights_[i]);
      if (!(weights_[i] >= 0 && weights_[i] <= 1))
        throw parsing_error("Parameter [{}] must be between 0-1 inclusive, but is [{}]", weight_names[i], weights_[i]);
    }
    const std::int32_t period = fields.take_int("period").value_or(1);
    if (period < 1) throw parsing_error("Parameter [period] must be positive, but is [{}]", period);
    const std::string type = fields.take_string("type").value_or("add");
    if (type != "add" && type != "mult")
      throw parsing_error("failed to parse seasonality type [{}]. accepted values are [add, mult]", type);
    seasons_ = {static_cast<std::size_t>(period), type == "mult"};
    pads_ = fields.take_bool("pad").value_or(seasons_.multiplicative) && seasons_.multiplicative;
    fields.finish();
  }

  bool has_seasons() const { return kind_ == Kind::holt_winters; }
  /// How many of alpha, beta and gamma it has.
  std::size_t weight_count() const { return std::max(static_cast<int>(kind_) - 1, 0); }
  std::size_t fewest_values() const { return has_seasons() ? 2 * seasons_.period : 1; }

  smoothing::Forecast forecast(std::span<const double> values) const {
    const auto [alpha, beta, gamma] = weights_;
    if (kind_ == Kind::simple) return smoothing::simple(values);
    if (kind_ == Kind::linear) return smoothing::linear(values);
    if (kind_ == Kind::ewma) return smoothing::ewma(values, alpha);
    if (kind_ == Kind::holt) return smoothing::holt(values, alpha, beta);
    std::vector<double> padded(values.begin(), values.end());
    for (double& value : padded) value += pads_ ? smoothing::padding : 0;
    return smoothing::holt_winters(padded, alpha, beta, gamma, seasons_);
  }

  /// With the weights by which `train` best predicts `test`: the best of a grid, refined by halving steps.
  AverageModel fitted(std::span<const double> train, std::span<const double> test, Pacer& pacer) const {
    AverageModel best = *this;
    double least_error = HUGE_VAL;
    const auto improves = [&](const AverageModel& trial) {
      const smoothing::Forecast expected = trial.forecast(train);
      double error = 0;
      for (std::size_t i = 0; i < test.size(); ++i) error += std::abs(test[i] - expected.at(i));
      pacer.tick(4 + test.size());
      if (!(error < least_error)) return false;
      least_error = error;
      best = trial;
      return true;
    };
    improves(*this);
    constexpr std::size_t grid = 8;
    for (std::size_t cell = 0; cell < std::size_t{1} << (3 * weight_count()); ++cell) {
      AverageModel trial = *this;
      for (std::size_t i = 0; i < weight_count(); ++i)
        trial.weights_[i] = static_cast<double>((cell >> (3 * i)) % grid) / (grid - 1);
      improves(trial);
    }
    constexpr int most_moves = 200;
    double step = 0.5 / grid;
    for (int moves = 0; moves < most_moves && step > 1e-6; ++moves) {
      bool moved = false;
      for (std::size_t way = 0; way < 2 * weight_count(); ++way) {
        AverageModel trial = best;
        double& weight = trial.weights_[way / 2];
        weight = std::clamp(weight + (way % 2 == 0 ? step : -step), 0.0, 1.0);
        moved |= improves(trial);
      }
      if (!moved) step /= 2;
    }
    return best;
  }

 private:
  enum class Kind { simple, linear, ewma, holt, holt_winters };

  Kind kind_;
  std::array<double, 3> weights_ = {0.3, 0.1, 0.3};
  smoothing::Seasons seasons_;
  bool pads_ = false;
};

class MovingAverage final : public SeriesPipeline {
 public:
  explicit MovingAverage(Definition& definition)
      : SeriesPipeline(definition),
        model_(take_model(definition.fields)),
        window_(take_positive(definition, "window", 5)),
        predicted_(definition.fields.take("predict") != nullptr ? take_positive(definition, "predict", 1) : 0),
        minimizes_(definition.fields.take_bool("minimize").value_or(model_.has_seasons())) {
    take_gap_policy(definition);
    if (minimizes_ && model_.weight_count() == 0)
      throw validation_error(
          fmt::format("The model of aggregation [{}] has no settings, and cannot be minimized", name));
    if (window_ < model_.fewest_values()) {
      throw illegal_argument(
          "Field [window] must be at least twice as large as the period when using Holt-Winters.  Value provided was "
          "[{}], which is less than (2*period) == {}",
          window_, model_.fewest_values());
    }
  }

  // Gaps get no result, and take no place in a window.
  ResultsPtr apply(Reduction& reduction, const Level& level, BucketResults* parent) const override {
    auto& histogram = dynamic_cast<HistogramResults&>(*parent);
    std::vector<Point> averages;
    std::uint32_t row = 0;
    for_each_series(reduction, histogram, [&](std::vector<Point>& series) {
      std::erase_if(series, [](const Point& point) { return std::isnan(point.value.value_or(NAN)); });
      std::vector<double> values(series.size());
      std::ranges::transform(series, values.begin(), [](const Point& point) { return *point.value; });
      const auto window_before = [&](std::size_t end) {
        return std::span<const double>(values).first(end).last(std::min(end, window_));
      };
      const std::size_t size = values.size();
      const AverageModel model = minimizes_ && size >= 2 * window_ ? model_.fitted(window_before(size - window_),
                                                                                   window_before(size), reduction.pacer)
                                                                   : model_;
      for (std::size_t i = model.fewest_values(); i < size; ++i) {
        averages.push_back({series[i].bucket, model.forecast(window_before(i)).at(0)});
        reduction.pacer.tick(1 + window_before(i).size() / 4);
      }
      if (predicted_ > 0 && size > 0)
        predict(reduction, histogram, row, series.back().bucket, model.forecast(window_before(size)), averages);
      ++row;
    });
    auto results = std::make_unique<SparseNumbers>("simple_value", level.row_count, format_);
    for (const Point& average : averages) results->set(average.bucket, *average.value);
    return results;
  }

 private:
  static AverageModel take_model(JsonFields& fields) {
    const Json* settings = fields.take("settings");
    return {fields.take_string("model").value_or("simple"), settings != nullptr ? *settings : Json::object()};
  }

  /// For the buckets after `last`, which it adds where the row has too few.
  void predict(Reduction& reduction, HistogramResults& histogram, std::uint32_t row, std::uint32_t last,
               const smoothing::Forecast& forecast, std::vector<Point>& averages) const {
    std::vector<std::uint32_t>& buckets = histogram.rows[row];
    const std::size_t first = std::ranges::find(buckets, last) - buckets.begin() + 1;
    for (std::size_t ahead = 0; ahead < predicted_; ++ahead, reduction.pacer.tick(8)) {
      if (first + ahead == buckets.size()) {
        reduction.count_buckets(1);
        histogram.keys.push_back(histogram.next_key(row, histogram.keys[buckets.back()]));
        buckets.push_back(histogram.doc_counts.size());
        histogram.doc_counts.push_back(0);
        histogram.children.add_row();
      }
      averages.push_back({buckets[first + ahead], forecast.at(ahead)});
    }
  }

  AverageModel model_;
  std::size_t window_;
  std::size_t predicted_;
  bool minimizes_;
};

}  // namespace

PipelinePtr make_moving_avg(Definition& definition) { return make_pipeline<MovingAverage>(definition); }

}  // namespace troupe::aggs
