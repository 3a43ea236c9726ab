#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/services/lifecycle/snapshot_policy.hpp"

namespace troupe {

/// A snapshot policy as the cluster's metadata keeps it. Times are milliseconds since 1970.
struct SnapshotPolicyRecord {
  static constexpr const char* kind = "snapshot_policies";

  /// The latest run of a creation or a deletion.
  struct Run {
    bool is_open() const { return start_millis != 0 && end_millis == 0; }

    std::int64_t start_millis = 0;
    std::int64_t end_millis = 0;
    /// "IN_PROGRESS", "RETRYING", "SUCCESS", "FAILED" or "TIME_LIMIT_EXCEEDED"; empty before the first.
    std::string status;
    std::int64_t retries = 0;
    /// What a creation takes. It is saved before that begins.
    std::string snapshot;
    std::string message;
    std::string cause;
  };

  static std::optional<SnapshotPolicyRecord> find(const ClusterState& state, const std::string& name);
  /// Throws a 404 if there is none.
  static SnapshotPolicyRecord require(const ClusterState& state, const std::string& name);
  /// Of what `store` has stored: a text that changes whenever a user changes it; none unless it is enabled.
  static std::optional<std::string> edition_if_enabled(const Json& stored);
  /// Under a new `revision`.
  void store(ClusterState& state);

  /// When the run after this one is due. Times that were missed while no node ran are made up for by one run.
  std::int64_t next_run(const SnapshotPolicy::Workflow& workflow, const Run& latest) const {
    return workflow.schedule.next_after(std::max({updated_millis, latest.start_millis, latest.end_millis}));
  }

  std::string name;
  /// `SnapshotPolicy::json`.
  Json policy;
  bool enabled = false;
  /// Counts the changes that users have made.
  std::int64_t version = 0;
  std::int64_t updated_millis = 0;
  /// Whoever changes the record checks first that it is the one that they have read.
  std::string revision;
  Run creation;
  Run deletion;
};

}  // namespace troupe
