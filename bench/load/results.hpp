#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bench/load/scenario.hpp"
#include "bench/load/traffic.hpp"

namespace troupe::bench {

/// What one stream of one step measured on one server.
struct Row {
  enum class Kind { other, load, operation };

  std::optional<double> figure(const std::string& name) const {
    const auto found = figures.find(name);
    return found == figures.end() ? std::nullopt : std::optional(found->second);
  }

  /// The names of the round, the step and the stream, with " / " between.
  std::string name;
  /// Such as "p99_ms". What was not measured is absent.
  std::map<std::string, double> figures;
  /// The first reply that was neither a success nor a 429.
  std::string error;
  Kind kind = Kind::other;
};

/// Whether all that was asked for was done.
bool has_succeeded(const Reply& reply);

/// Sorts the replies of a stream by what became of them.
class Tally {
 public:
  void add(const Reply& reply);
  Row finish(std::string name, Clock::duration elapsed);

 private:
  /// In milliseconds.
  std::vector<double> answered_;
  std::vector<double> refused_;
  std::uint64_t hung_up_ = 0;
  std::uint64_t errors_ = 0;
  std::optional<double> docs_visited_;
  std::string first_error_;
};

/// One scenario on one server.
struct Run {
  /// Null if there is none.
  const Row* find(const std::string& name) const;
  /// The value that a check is about; none if its rows were skipped.
  std::optional<double> value_of(const Check& check) const;

  std::string server;
  std::vector<Row> rows;
  /// Seconds since the run began, and megabytes.
  std::vector<std::pair<double, double>> memory;
};

struct Outcome {
  Scenario scenario;
  std::vector<Run> runs;
};

}  // namespace troupe::bench
