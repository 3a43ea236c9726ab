#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace troupe::bench {

/// A request other than a search of the round's index.
struct RequestPlan {
  std::string method;
  std::string path;
  /// The body is these, each on a line, `repeat` times over.
  std::vector<Json> lines;
  std::uint32_t repeat = 1;
};

/// One kind of client.
struct Stream {
  std::string name;
  /// Searches, one of which is drawn for each request. Empty if it does something else.
  std::vector<Json> searches;
  /// In place of searches: these are sent in turn, and timed together.
  std::vector<RequestPlan> requests;
  /// What a server other than Troupe is asked in place of `requests`: the nearest search. Null for the same.
  Json nearest;
  /// Unless this is 0, it runs so many times, however long that takes: writes then leave all servers alike.
  std::uint32_t times = 0;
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
  /// Whether its first stream is an operation, which has a warm-up of its own and counts in a comparison.
  bool is_operation = false;
};

/// What should hold of one figure, or of its ratio to the same figure of another row.
struct Check {
  std::string figure;
  std::string row;
  std::string over;
  std::optional<double> at_most;
  std::optional<double> at_least;
};

/// A file of bench/datasets.
struct Dataset {
  std::filesystem::path file;
  Json mappings;
  Json document;
  /// Whether a document's number is its id.
  bool has_ids = false;
  /// By name.
  Json searches;
  /// The ingest pipeline that the documents go through; null for none.
  Json pipeline;
};

/// An index, and steps that run on it.
struct Round {
  /// Empty if the scenario has only one.
  std::string name;
  Dataset dataset;
  std::uint64_t documents = 0;
  /// How many indices share the documents, in the order of their time.
  std::uint32_t indices = 1;
  std::uint32_t shards = 0;
  std::uint32_t replicas = 0;
  /// How many processes to start, whatever `--nodes` says. A server that runs already skips such a round.
  std::optional<std::uint32_t> nodes;
  std::vector<Step> steps;
};

/// A file of bench/scenarios, with its file of bench/datasets. docs/benchmarking.md describes both.
struct Scenario {
  static Scenario read(const std::filesystem::path& path);

  /// Whether it only times searches of one dataset as it is, and so can share a load with others that do.
  bool only_times_searches() const;

  std::string name;
  std::string description;
  std::vector<Round> rounds;
  std::vector<Check> checks;
};

}  // namespace troupe::bench
