#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/ingest/pipeline.hpp"

namespace troupe::ingest {

/// What one job keeps while it takes documents through pipelines. It sees one version of each.
class Session {
 public:
  /// `total` is null if nothing is to be counted, as in a simulation.
  Session(ClusterStatePtr state, std::shared_ptr<const StoredPipelines> pipelines, Counters* total, std::size_t stripe)
      : stripe(stripe), state_(std::move(state)), pipelines_(std::move(pipelines)), total_(total) {}

  const ClusterState& state() const { return *state_; }
  /// Null if there is none. Throws if it does not compile.
  const Pipeline* find(std::string_view id) const;
  /// Runs a pipeline that a request or an index names. Throws a 400 if there is none, or the document fails.
  void run(std::string_view id, IngestDocument& document) const;

  /// Null if this session counts nothing.
  Counters* counting(Counters& counters) const { return total_ != nullptr ? &counters : nullptr; }

  /// For `Counters::Run`.
  const std::size_t stripe;
  /// If it is set, it gets the result of each step.
  Json::Array* trace = nullptr;
  /// By the address of a `PipelineScript`'s definition.
  std::map<const Json*, std::unique_ptr<VariableScript>> scripts;

 private:
  ClusterStatePtr state_;
  std::shared_ptr<const StoredPipelines> pipelines_;
  Counters* total_;
};

}  // namespace troupe::ingest
