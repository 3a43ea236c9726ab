// `MovingFunctions`. All but `max` and `min` pass over NaNs.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "search/script/library/library.hpp"
#include "search/script/library/moving_models.hpp"

namespace troupe::painless {
namespace {

std::vector<double> window_of(const Call& c, bool with_nans = false) {
  std::vector<double> values;
  for (const Value item : c.list(0).items) {
    c.meter().spend();
    const double value = convert(item, Type::float64).real();
    if (with_nans || !std::isnan(value)) values.push_back(value);
  }
  return values;
}

double window_sum(const std::vector<double>& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

double window_extreme(const Call& c, double sign) {
  const std::vector<double> values = window_of(c, true);
  double best = values.empty() ? NAN : values[0];
  for (const double value : values) {
    if (std::isnan(value) || value * sign > best * sign) best = value;
  }
  return best;
}

double window_average(const Call& c) { return smoothing::simple(window_of(c)).at(0); }

double window_deviation(const Call& c) {
  std::vector<double> values = window_of(c);
  const double average = c.real(1);
  for (double& value : values) value = (value - average) * (value - average);
  return values.empty() ? NAN : std::sqrt(window_sum(values) / values.size());
}

double linear_weighted_average(const Call& c) { return smoothing::linear(window_of(c)).at(0); }
double exponential_average(const Call& c) { return smoothing::ewma(window_of(c), c.real(1)).at(0); }
double holt(const Call& c) { return smoothing::holt(window_of(c), c.real(1), c.real(2)).at(0); }

double holt_winters(const Call& c) {
  if (c.list(0).items.empty()) return NAN;
  const bool multiplicative = convert(c[5], Type::boolean).bits != 0;
  if (c.integer(4) < 1) throw illegal_argument("the [period] of Holt-Winters must be positive");
  const smoothing::Seasons seasons{static_cast<std::size_t>(c.integer(4)), multiplicative};
  seasons.require_points(c.list(0).items.size());
  std::vector<double> values = window_of(c);
  if (values.empty()) return NAN;
  for (double& value : values) value += multiplicative ? smoothing::padding : 0;
  values.resize(c.list(0).items.size());
  return smoothing::holt_winters(values, c.real(1), c.real(2), c.real(3), seasons).at(0);
}

template <double (*function)(const Call&)>
constexpr Builtin moving(std::string_view signature) {
  return {signature, no_receiver, [](const Call& c) { return Value::of_double(function(c)); }, Type::float64};
}

double window_max(const Call& c) { return window_extreme(c, 1); }
double window_min(const Call& c) { return window_extreme(c, -1); }
double window_total(const Call& c) { return window_sum(window_of(c)); }

constexpr Builtin moving_function_table[] = {
    moving<window_max>("MovingFunctions.max/1"),
    moving<window_min>("MovingFunctions.min/1"),
    moving<window_total>("MovingFunctions.sum/1"),
    moving<window_average>("MovingFunctions.unweightedAvg/1"),
    moving<window_deviation>("MovingFunctions.stdDev/2"),
    moving<linear_weighted_average>("MovingFunctions.linearWeightedAvg/1"),
    moving<exponential_average>("MovingFunctions.ewma/2"),
    moving<holt>("MovingFunctions.holt/3"),
    moving<holt_winters>("MovingFunctions.holtWinters/6"),
};

}  // namespace

std::span<const Builtin> moving_function_builtins() { return moving_function_table; }

}  // namespace troupe::painless
