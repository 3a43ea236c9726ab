#pragma once

#include <bit>
#include <cmath>
#include <optional>
#include <vector>

#include "search/aggregations/framework/results.hpp"
#include "search/aggregations/metrics/compensated_sum.hpp"

namespace troupe::aggs {

/// As Java's `Math.min`: NaN if either is, and -0.0 is below 0.0. Where neither is less, the two choices differ, and
/// the union of their bits is the answer; so there is no branch.
inline double least_of(double a, double b) {
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(a < b ? a : b) |
                               std::bit_cast<std::uint64_t>(b < a ? b : a));
}
inline double greatest_of(double a, double b) { return -least_of(-a, -b); }

struct Statistics {
  void add(double value);
  /// By its name in a path; none if there is no such. `sigma` is the width of the bounds, in standard deviations.
  std::optional<double> property(std::string_view name, bool extended, double sigma) const;

  double count = 0;
  CompensatedSum sum;
  double min = INFINITY;
  double max = -INFINITY;
  CompensatedSum squares;
};

/// Of `stats` and its relatives.
class StatisticsResults final : public Results {
 public:
  /// The extended statistics are shown if there is a `sigma`.
  StatisticsResults(std::string type, std::vector<Statistics> rows, ValueFormatPtr format, std::optional<double> sigma)
      : Results(std::move(type)), rows_(std::move(rows)), format_(std::move(format)), sigma_(sigma) {}

  void write(std::uint32_t row, Output& out) const override;
  double value(std::uint32_t row, std::string_view property) const override;
  bool has_many_values() const override { return true; }

 private:
  std::vector<Statistics> rows_;
  ValueFormatPtr format_;
  std::optional<double> sigma_;
};

/// Takes `sigma`.
double take_sigma(Definition& definition);

}  // namespace troupe::aggs
