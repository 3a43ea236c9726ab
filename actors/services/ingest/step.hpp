#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/services/ingest/counters.hpp"
#include "actors/services/ingest/pipeline_script.hpp"
#include "actors/services/ingest/processor.hpp"

namespace troupe::ingest {

class Step;
using Steps = std::vector<std::shared_ptr<const Step>>;

/// A processor, with the options that all take: `if`, `on_failure`, `ignore_failure`, `tag` and `description`.
/// Immutable but for its counters; thread-safe.
class Step {
 public:
  /// `definitions` is a list of objects, each with a processor's options under its type. Throws a 400.
  static Steps parse_all(const Json& definitions, const ClusterState* checked_in);
  /// Runs them in turn, until the document is dropped.
  static void run_all(const Steps& steps, IngestDocument& document);
  /// Runs the steps of an `on_failure`, with the error in `_ingest`.
  static void recover(const Steps& handlers, const Error& error, IngestDocument& document);

  Step(std::string type, const Json& definition, const ClusterState* checked_in);

  /// Its entry among the `processors` of a pipeline's statistics.
  Json stats() const;

 private:
  void read(ProcessorOptions& options);
  void run(IngestDocument& document) const;
  bool condition_holds(IngestDocument& document) const;
  /// Returns the processor's error, if it has one.
  std::optional<Error> attempt(IngestDocument& document) const;
  void blame(IngestDocument& document, bool as_conditional) const;
  /// For a verbose simulation: adds a result, and returns it.
  Json& trace(IngestDocument& document, std::string_view status) const;

  std::string type_;
  /// In statistics.
  std::string name_;
  std::optional<std::string> tag_;
  std::optional<std::string> description_;
  std::optional<PipelineScript> condition_;
  bool ignores_failure_ = false;
  Steps on_failure_;
  Processor processor_;
  mutable Counters counters_;
};

}  // namespace troupe::ingest
