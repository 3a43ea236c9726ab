#include "search/script/library/moving_models.hpp"

#include <numeric>
#include <utility>

#include "base/error.hpp"

namespace troupe::smoothing {

double Forecast::at(std::size_t ahead) const {
  // In OpenSearch, the trend counts for the next number only where there are seasons.
  if (seasons.empty()) return ahead == 0 ? level : level + static_cast<double>(ahead) * trend;
  const double base = level + static_cast<double>(ahead + 1) * trend;
  const double season = seasons[ahead % seasons.size()];
  return multiplicative ? base * season : base + season;
}

void Seasons::require_points(std::size_t count) const {
  if (count >= 2 * period) return;
  throw illegal_argument(
      "Holt-Winters aggregation requires at least (2 * period == 2 * {} == {}) data-points to function.  Only [{}] "
      "were provided.",
      period, 2 * period, count);
}

Forecast simple(std::span<const double> values) {
  if (values.empty()) return {};
  return {std::accumulate(values.begin(), values.end(), 0.0) / values.size()};
}

Forecast linear(std::span<const double> values) {
  if (values.empty()) return {};
  double sum = 0;
  double weight = 0;
  // OpenSearch's total of the weights starts at one.
  double total_weight = 1;
  for (const double value : values) {
    sum += value * ++weight;
    total_weight += weight;
  }
  return {sum / total_weight};
}

Forecast ewma(std::span<const double> values, double alpha) {
  if (values.empty()) return {};
  double average = values[0];
  for (const double value : values.subspan(1)) average = value * alpha + average * (1 - alpha);
  return {average};
}

Forecast holt(std::span<const double> values, double alpha, double beta) {
  if (values.empty()) return {};
  double level = values[0];
  double trend = 0;
  for (const double value : values.subspan(1)) {
    const double last_level = std::exchange(level, alpha * value + (1 - alpha) * (level + trend));
    trend = beta * (level - last_level) + (1 - beta) * trend;
  }
  return {level, trend};
}

Forecast holt_winters(std::span<const double> values, double alpha, double beta, double gamma, Seasons seasons) {
  if (values.empty()) return {};
  seasons.require_points(values.size());
  const std::size_t period = seasons.period;
  const bool multiplicative = seasons.multiplicative;
  double level = simple(values.first(period)).level;
  double trend = 0;
  std::vector<double> seasonal(values.size());
  for (std::size_t i = 0; i < period && level != 0; ++i) seasonal[i] = values[i] / level;
  for (std::size_t i = period; i < values.size(); ++i) {
    const auto without = [&](double part) { return multiplicative ? values[i] / part : values[i] - part; };
    const double season = seasonal[i - period];
    const double last_level = std::exchange(level, alpha * without(season) + (1 - alpha) * (level + trend));
    const double last_trend = std::exchange(trend, beta * (level - last_level) + (1 - beta) * trend);
    seasonal[i] =
        gamma * without(multiplicative ? last_level + last_trend : last_level - last_trend) + (1 - gamma) * season;
  }
  return {level, trend, std::vector<double>(seasonal.end() - period, seasonal.end()), multiplicative};
}

}  // namespace troupe::smoothing
