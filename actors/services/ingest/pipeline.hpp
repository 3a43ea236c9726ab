#pragma once

#include <memory>
#include <optional>
#include <string>

#include "actors/services/ingest/step.hpp"
#include "base/paced_map.hpp"

namespace troupe::ingest {

/// A compiled pipeline. Immutable but for its counters; thread-safe.
class Pipeline {
 public:
  /// `checked_in` is where its stored scripts must exist; null if they need not yet. Throws a 400.
  Pipeline(std::string id, const Json& definition, const ClusterState* checked_in);

  /// Throws a 400 if the document fails.
  void run(IngestDocument& document) const;
  /// With those of its processors.
  Json stats() const;

 private:
  std::string id_;
  Steps steps_;
  Steps on_failure_;
  mutable Counters counters_;
};

/// What a node has made of a definition in the cluster's state.
struct StoredPipeline {
  Json definition;
  /// It fails only for what another release has stored.
  Result<std::shared_ptr<const Pipeline>> compiled;
};

/// By id.
using StoredPipelines = PacedMap<std::shared_ptr<const StoredPipeline>>;

}  // namespace troupe::ingest
