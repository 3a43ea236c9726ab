#include "actors/services/transforms/transform_job.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "actors/runtime/job.hpp"
#include "actors/runtime/request_scope.hpp"
#include "actors/services/search/standing_work.hpp"
#include "actors/services/transforms/transform_pass.hpp"
#include "actors/services/transforms/transform_record.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

/// Read with each new state, so it parses no transform.
LeaderJobKind::Wanted enabled_transforms(const ClusterState& state) {
  LeaderJobKind::Wanted enabled;
  for (const auto& [id, stored] : state.definitions(TransformRecord::kind)) {
    if (auto revision = TransformRecord::revision_if_enabled(stored)) enabled[id] = std::move(*revision);
  }
  return enabled;
}

class TransformJob {
 public:
  TransformJob(Cluster& cluster, const TransformTools& tools, TransformRecord record)
      : cluster_(cluster), tools_(tools), record_(std::move(record)) {}

  void run() {
    const PassOwner owner{[this] { return save(); }, [this] { return is_current(*cluster_.latest_state()); }};
    if (progress_.after_key.is_null() && progress_.pass.empty())
      sleep_until(transform_.schedule.first_run(std::max(record_.enabled_millis, progress_.covered_millis)));
    while (transform_.enabled && is_current(*cluster_.state())) {
      std::optional<Error> failure;
      const ClusterStatePtr before = cluster_.state();
      try {
        const RequestScope charged(this_job::open_account());
        if (run_transform_pass(tools_, record_, owner)) transform_.continuous ? void(save()) : end("finished");
      } catch (const std::exception&) {
        failure = Error::current();
      }
      // What a node that stops takes away under a pass is no failure of the transform.
      this_job::heed_cancel();
      if (failure)
        spdlog::warn("transform {} failed: {}", Json(transform_.id).dump(), Json(reason_of(*failure)).dump());
      if (failure && !is_transient(*failure) && !lost_index(*before)) return end("failed", reason_of(*failure));
      if (transform_.enabled) sleep_until(transform_.schedule.next_after(now_millis()));
    }
  }

 private:
  bool is_current(const ClusterState& state) const {
    const auto stored = TransformRecord::find(state, transform_.id);
    return cluster_.leads() && stored && stored->uuid == record_.uuid && stored->version == record_.version;
  }

  /// Whether an index has been deleted or closed since, which may well have failed a continuous transform's pass.
  bool lost_index(const ClusterState& before) const {
    const ClusterStatePtr now = cluster_.state();
    return transform_.continuous && std::ranges::any_of(before.indices, [&](const auto& entry) {
             const IndexMetadata& old = *entry.second.metadata;
             const IndexEntry* same = now->same_index(old);
             return same == nullptr || same->metadata->closed != old.closed;
           });
  }

  bool save() {
    progress_.updated_millis = now_millis();
    bool stored = false;
    cluster_.update([&](ClusterState& state) {
      stored = is_current(state);
      if (stored) record_.store(state);
    });
    return stored;
  }

  void end(std::string status, Json failure_reason = {}) {
    transform_.enabled = false;
    progress_.status = std::move(status);
    progress_.failure_reason = std::move(failure_reason);
    save();
  }

  Cluster& cluster_;
  const TransformTools& tools_;
  TransformRecord record_;
  Transform& transform_ = record_.transform;
  TransformProgress& progress_ = record_.progress;
};

}  // namespace

LeaderJobKind transform_jobs(Cluster& cluster, const TransformTools& tools) {
  const auto run = [&cluster, &tools](const std::string& id) {
    if (auto record = TransformRecord::find(*cluster.state(), id); record && record->transform.enabled)
      TransformJob(cluster, tools, std::move(*record)).run();
  };
  return {.name = "transform",
          .action = "cluster:admin/opendistro/transform/run",
          .wanted = enabled_transforms,
          .run = run};
}

}  // namespace troupe
