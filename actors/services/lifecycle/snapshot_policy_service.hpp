#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "actors/services/lifecycle/snapshot_policy_record.hpp"

namespace troupe {

class Cluster;
class LeaderJobs;

/// Keeps the policies of Snapshot Management. For jobs. A change returns once the leader follows it.
class SnapshotPolicyService {
 public:
  SnapshotPolicyService(Cluster& cluster, LeaderJobs& leader_jobs, SnapshotService& snapshots);

  /// Creates it, or with `if_version` replaces it.
  SnapshotPolicyRecord put(const std::string& name, const Json& policy, std::optional<std::int64_t> if_version);
  void set_enabled(const std::string& name, bool enabled);
  /// Its snapshots stay. Returns its last version.
  std::int64_t remove(const std::string& name);

  /// By name.
  std::vector<SnapshotPolicyRecord> find(const std::vector<std::string>& patterns) const;

 private:
  void update(const std::function<void(ClusterState&)>& change);

  Cluster& cluster_;
  const LeaderJobs& leader_jobs_;
};

}  // namespace troupe
