#pragma once

#include <optional>
#include <string>

#include "bench/load/results.hpp"

namespace troupe::bench {

/// The median of `row` over that of the first server's row of its name; none for the first server's own.
std::optional<double> slowdown(const Outcome& outcome, const Row& row);

/// How the first server of a scenario compares with another. Above 1, the first is faster.
struct Comparison {
  struct Operation {
    std::string name;
    double ratio = 0;
  };

  /// None unless both have timed an operation.
  static std::optional<Comparison> of(const Outcome& outcome, const Run& other);

  std::size_t operations = 0;
  /// Of the operations' ratios.
  double geometric_mean = 0;
  Operation worst;
  Operation best;
  /// Of the time that the scenario's loads take together.
  double ingest = 0;
  /// Summed over the rounds.
  double disk_mb = 0;
  double other_disk_mb = 0;
};

}  // namespace troupe::bench
