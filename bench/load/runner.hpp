#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bench/load/results.hpp"
#include "bench/load/server.hpp"

namespace troupe::bench {

struct RunOptions {
  /// Multiply a scenario's documents, and its seconds.
  double scale = 1;
  double time = 1;
  std::uint64_t seed = 1;
};

/// Loads an index called `troupe-bench`, runs the steps on it and deletes it. One seed gives every server the same
/// documents and the same sequences of searches. Several scenarios share one load: each of them
/// `only_times_searches`, of the same dataset.
std::vector<Run> run_scenarios(std::span<const Scenario> scenarios, Server& server, const RunOptions& options);

}  // namespace troupe::bench
