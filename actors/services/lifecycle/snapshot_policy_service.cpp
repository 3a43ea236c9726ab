#include "actors/services/lifecycle/snapshot_policy_service.hpp"

#include "actors/services/lifecycle/policy_limits.hpp"
#include "actors/services/lifecycle/snapshot_policy_job.hpp"
#include "base/glob_set.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// Each one that is enabled holds a job on the leader.
constexpr std::size_t max_snapshot_policies = 100;

/// A run that was under way belongs to the policy as it was.
void revise_snapshot_policy(SnapshotPolicyRecord& record, ClusterState& state) {
  ++record.version;
  record.updated_millis = now_millis();
  for (SnapshotPolicyRecord::Run* run : {&record.creation, &record.deletion}) {
    if (run->is_open()) *run = {};
  }
  record.store(state);
}

}  // namespace

SnapshotPolicyService::SnapshotPolicyService(Cluster& cluster, LeaderJobs& leader_jobs, SnapshotService& snapshots)
    : cluster_(cluster), leader_jobs_(leader_jobs) {
  leader_jobs.add(snapshot_policy_jobs(cluster, snapshots));
}

void SnapshotPolicyService::update(const std::function<void(ClusterState&)>& change) {
  cluster_.update(change);
  leader_jobs_.settle();
}

SnapshotPolicyRecord SnapshotPolicyService::put(const std::string& name, const Json& policy,
                                                std::optional<std::int64_t> if_version) {
  check_policy_size(name, policy);
  const SnapshotPolicy parsed = SnapshotPolicy::parse(name, policy);
  SnapshotPolicyRecord record;
  update([&](ClusterState& state) {
    next_policy_version(state.definitions(SnapshotPolicyRecord::kind), name, if_version, max_snapshot_policies);
    record = SnapshotPolicyRecord::find(state, name).value_or(SnapshotPolicyRecord{name});
    record.policy = parsed.json;
    record.enabled = parsed.enabled;
    revise_snapshot_policy(record, state);
  });
  return record;
}

void SnapshotPolicyService::set_enabled(const std::string& name, bool enabled) {
  update([&](ClusterState& state) {
    SnapshotPolicyRecord record = SnapshotPolicyRecord::require(state, name);
    if (std::exchange(record.enabled, enabled) != enabled) revise_snapshot_policy(record, state);
  });
}

std::int64_t SnapshotPolicyService::remove(const std::string& name) {
  std::int64_t version = 0;
  update([&](ClusterState& state) {
    version = SnapshotPolicyRecord::require(state, name).version;
    state.custom[SnapshotPolicyRecord::kind].erase(name);
  });
  return version;
}

std::vector<SnapshotPolicyRecord> SnapshotPolicyService::find(const std::vector<std::string>& patterns) const {
  const ClusterStatePtr state = cluster_.state();
  const GlobSet wanted(patterns);
  std::vector<SnapshotPolicyRecord> found;
  for (const auto& [name, stored] : state->definitions(SnapshotPolicyRecord::kind)) {
    if (wanted.matches(name)) found.push_back(SnapshotPolicyRecord::require(*state, name));
  }
  return found;
}

}  // namespace troupe
