#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/services/transforms/transform.hpp"

namespace troupe {

/// How far a transform has come. It is saved as a whole, so its figures always belong to its `after_key`.
struct TransformProgress {
  /// Adds to one of `stats`.
  void count(std::string_view statistic, std::int64_t amount) {
    stats[statistic] = stats[statistic].as_long() + amount;
  }

  /// "init", "started", "stopped", "finished" or "failed".
  std::string status = "init";
  /// Null, or a string.
  Json failure_reason;
  std::int64_t updated_millis = 0;
  Json stats = Json::object({{"pages_processed", 0},
                             {"documents_processed", 0},
                             {"documents_indexed", 0},
                             {"index_time_in_millis", 0},
                             {"search_time_in_millis", 0}});
  /// The last group that the pass in progress has written; null between passes.
  Json after_key;
  /// Checkpoints (see `CheckpointReader`): what the target reflects, and what it will once the pass in progress ends.
  /// Null before the first pass has ended, and between passes.
  Json covered;
  Json pending;
  /// What `SourceCensus::baselines` said of each of those. Null in a transform whose target has no `GroupState`s yet.
  Json covered_baselines = Json::object();
  Json pending_baselines;
  /// Names the pass in progress in the groups that it writes.
  std::string pass;
  /// When the last pass that has ended began.
  std::int64_t covered_millis = 0;
};

/// A transform as the cluster's metadata keeps it.
struct TransformRecord {
  static constexpr const char* kind = "transforms";

  static std::optional<TransformRecord> find(const ClusterState& state, const std::string& id);
  /// Throws a 404 if there is none.
  static TransformRecord require(const ClusterState& state, const std::string& id);
  /// Of what `store` has stored: a text that changes whenever a user changes it; none unless it is enabled.
  static std::optional<std::string> revision_if_enabled(const Json& stored);
  void store(ClusterState& state) const;

  Transform transform;
  /// Tells this transform from an earlier one with its id.
  std::string uuid;
  /// Counts the changes that users have made.
  std::int64_t version = 0;
  std::int64_t updated_millis = 0;
  std::int64_t enabled_millis = 0;
  TransformProgress progress;
};

}  // namespace troupe
