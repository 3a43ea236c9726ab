#pragma once

// The models that `MovingFunctions` and the `moving_avg` aggregation smooth a window of numbers with.

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

namespace troupe::smoothing {

/// What a model expects of the numbers that follow a window. NaN if that is empty.
struct Forecast {
  /// 0 is the next number.
  double at(std::size_t ahead) const;

  double level = NAN;
  double trend = 0;
  /// One period of them, from the next number on; empty for a model without seasons.
  std::vector<double> seasons{};
  bool multiplicative = false;
};

struct Seasons {
  /// Throws a 400 unless a window of `count` numbers holds two periods.
  void require_points(std::size_t count) const;

  std::size_t period = 1;
  bool multiplicative = false;
};

/// Added to each number, it keeps the ratios of multiplicative seasons finite.
constexpr double padding = 1e-10;

Forecast simple(std::span<const double> values);
Forecast linear(std::span<const double> values);
Forecast ewma(std::span<const double> values, double alpha);
Forecast holt(std::span<const double> values, double alpha, double beta);
Forecast holt_winters(std::span<const double> values, double alpha, double beta, double gamma, Seasons seasons);

}  // namespace troupe::smoothing
