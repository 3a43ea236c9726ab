#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state_follower.hpp"
#include "actors/services/ingest/pipelines_kind.hpp"
#include "actors/services/ingest/session.hpp"
#include "base/mutex.hpp"

namespace troupe {

class Cluster;

/// Stores ingest pipelines, and keeps each compiled. For jobs; thread-safe.
class IngestService final : public StateFollower {
 public:
  explicit IngestService(Cluster& cluster) : cluster_(cluster) {}

  /// Throws a 400 unless the definition compiles.
  static void check(const ClusterState& state, const std::string& id, const Json& definition);
  void put(const std::string& id, const Json& definition);
  /// Throws a 404 if no id fits, unless the pattern is "*".
  void remove(std::string_view pattern);
  /// `body` has the `docs`, and without an `id` the `pipeline`. Returns the response.
  Json simulate(const std::optional<std::string>& id, const Json& body, bool verbose) const;

  ClusterStatePtr state() const;
  /// For one job that takes documents through pipelines.
  ingest::Session open_session() const;

  /// This node's `ingest` section of `_nodes/stats`. A pipeline's counts start again when its definition changes.
  Json stats() const;
  /// Sorted.
  static std::vector<std::string_view> processor_types() { return ingest::processor_types(); }

  void prepare(const ClusterState& before, const ClusterState& next) override;

 private:
  std::shared_ptr<const ingest::StoredPipelines> pipelines() const;

  Cluster& cluster_;
  mutable Mutex mutex_;
  std::shared_ptr<const ingest::StoredPipelines> pipelines_ ABSL_GUARDED_BY(mutex_) =
      std::make_shared<const ingest::StoredPipelines>();
  mutable ingest::Counters total_;
  mutable std::atomic<std::size_t> sessions_ = 0;
};

}  // namespace troupe
