#include "actors/services/lifecycle/snapshot_policy_job.hpp"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include "actors/services/lifecycle/named_snapshot.hpp"
#include "actors/services/lifecycle/snapshot_policy_record.hpp"
#include "actors/services/search/standing_work.hpp"
#include "base/units.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {
namespace {

constexpr std::int64_t max_snapshot_retries = 3;
/// It doubles with each retry.
constexpr std::chrono::seconds first_snapshot_pause{2};

/// It ends when its record has changed under it, and the leader then starts another.
class SnapshotPolicyJob {
 public:
  SnapshotPolicyJob(Cluster& cluster, SnapshotService& snapshots, SnapshotPolicyRecord record)
      : cluster_(cluster), snapshots_(snapshots), record_(std::move(record)) {}

  [[noreturn]] void run() {
    for (;;) {
      const std::int64_t creation = due_time(policy_.creation, record_.creation);
      const std::int64_t deletion = due_time(policy_.deletion, record_.deletion);
      sleep_until(std::min(creation, deletion));
      if (policy_.creation && creation <= now_millis()) perform(*policy_.creation, record_.creation);
      if (policy_.deletion && deletion <= now_millis()) perform(*policy_.deletion, record_.deletion);
    }
  }

 private:
  using Run = SnapshotPolicyRecord::Run;

  std::int64_t due_time(const std::optional<SnapshotPolicy::Workflow>& workflow, const Run& latest) const {
    if (!workflow) return INT64_MAX;
    return latest.is_open() ? 0 : record_.next_run(*workflow, latest);
  }

  void perform(const SnapshotPolicy::Workflow& workflow, Run& run) {
    const bool creates = &run == &record_.creation;
    if (!run.is_open()) {
      run = {.start_millis = now_millis(), .status = "IN_PROGRESS"};
      if (creates) run.snapshot = policy_.snapshot_name(run.start_millis);
      save();
    }
    while (run.is_open()) {
      attempt(run, creates);
      if (run.is_open() && now_millis() - run.start_millis > workflow.limit_millis) end(run, "TIME_LIMIT_EXCEEDED");
      save();
      if (run.is_open()) this_job::sleep_for(first_snapshot_pause * (1 << run.retries));
    }
    if (run.status != "SUCCESS") {
      spdlog::warn("snapshot policy {}: {} {}", Json(policy_.name).dump(), Json(run.message).dump(),
                   Json(run.cause).dump());
    }
  }

  void attempt(Run& run, bool creates) {
    Error failure;
    try {
      return creates ? take(run) : expire(run);
    } catch (const std::exception&) {
      failure = Error::current();
    }
    // What a node that stops takes away under a run is no failure of it.
    this_job::heed_cancel();
    run.status = "RETRYING";
    run.message = creates ? fmt::format("Failed to create snapshot {}.", run.snapshot) : "Failed to delete snapshots.";
    run.cause = reason_of(failure);
    // A repository that is busy with another's snapshot will be free again.
    if (is_transient(failure)) return;
    if (run.retries == max_snapshot_retries) return end(run, "FAILED");
    ++run.retries;
  }

  void take(Run& run) {
    BackupRequest request = policy_.request;
    request.name = run.snapshot;
    if (!ensure_snapshot(snapshots_, request)) return;
    succeed(run, fmt::format("Snapshot {} creation has finished.", run.snapshot));
  }

  void expire(Run& run) {
    const std::string& repository = policy_.request.repository;
    const std::vector<std::string> names = policy_.expired(snapshots_.find(repository, "*", true), now_millis());
    if (!names.empty()) snapshots_.remove(repository, absl::StrJoin(names, ","));
    succeed(run, fmt::format("Deleted {} snapshot(s).", names.size()));
  }

  static void succeed(Run& run, std::string message) {
    run.message = std::move(message);
    run.cause.clear();
    end(run, "SUCCESS");
  }

  static void end(Run& run, std::string status) {
    run.status = std::move(status);
    run.end_millis = now_millis();
  }

  void save() {
    const std::string read = record_.revision;
    cluster_.update([&](ClusterState& state) {
      const auto stored = SnapshotPolicyRecord::find(state, record_.name);
      if (!stored || stored->revision != read) throw version_conflict("the policy has changed");
      record_.store(state);
    });
  }

  Cluster& cluster_;
  SnapshotService& snapshots_;
  SnapshotPolicyRecord record_;
  const SnapshotPolicy policy_ = SnapshotPolicy::parse(record_.name, record_.policy);
};

LeaderJobKind::Wanted enabled_snapshot_policies(const ClusterState& state) {
  LeaderJobKind::Wanted enabled;
  for (const auto& [name, stored] : state.definitions(SnapshotPolicyRecord::kind)) {
    if (auto edition = SnapshotPolicyRecord::edition_if_enabled(stored)) enabled[name] = std::move(*edition);
  }
  return enabled;
}

}  // namespace

LeaderJobKind snapshot_policy_jobs(Cluster& cluster, SnapshotService& snapshots) {
  const auto run = [&cluster, &snapshots](const std::string& name) {
    if (auto record = SnapshotPolicyRecord::find(*cluster.state(), name); record && record->enabled)
      SnapshotPolicyJob(cluster, snapshots, std::move(*record)).run();
  };
  return {.name = "snapshot policy", .takes_over = false, .wanted = enabled_snapshot_policies, .run = run};
}

}  // namespace troupe
