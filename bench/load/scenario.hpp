#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace troupe::bench {

/// One kind of client.
struct Stream {
  std::string name;
  /// Searches, one of which is drawn for each request. Empty if it writes.
  std::vector<Json> searches;
  /// Added to the query string.
  std::string params;
  /// The documents in each request, if it writes.
  std::uint32_t bulk = 0;
  std::uint32_t connections = 1;
  /// Requests each second; with `rate_of`, a multiple of that earlier row's throughput. 0 is a closed loop.
  double rate = 0;
  std::string rate_of;
  std::optional<double> hang_up_millis;
};

/// Streams that run at the same time.
struct Step {
  std::string name;
  double seconds = 0;
  std::vector<Stream> streams;
  /// In place of streams: stops the server, and times it from its start to its first answer.
  bool restart = false;
  bool troupe_only = false;
};

/// What should hold of one figure, or of its ratio to the same figure of another row.
struct Check {
  std::string figure;
  std::string row;
  std::string over;
  std::optional<double> at_most;
  std::optional<double> at_least;
};

/// An index, and steps that run on it.
struct Round {
  /// Empty if the scenario has only one.
  std::string name;
  std::uint64_t documents = 0;
  std::uint32_t shards = 0;
  std::uint32_t replicas = 0;
  /// How many processes to start, whatever `--nodes` says. A server that runs already skips such a round.
  std::optional<std::uint32_t> nodes;
};

/// A file of bench/scenarios, with its file of bench/datasets. docs/benchmarking.md describes both.
struct Scenario {
  static Scenario read(const std::filesystem::path& path);

  std::string name;
  std::string description;
  Json mappings;
  Json document;
  std::vector<Round> rounds;
  std::vector<Step> steps;
  std::vector<Check> checks;
};

}  // namespace troupe::bench
