#include "actors/services/lifecycle/policy_job.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "actors/runtime/job.hpp"
#include "actors/services/lifecycle/policy_run.hpp"
#include "actors/services/search/standing_work.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

constexpr const char* slow_lane = "slow";
/// The wall clock may be set meanwhile.
constexpr std::int64_t longest_policy_wait_millis = 60'000;
constexpr std::int64_t millis_after_trouble = 2000;

/// Looks at an index when its time has come, or when it or its record has changed.
class PolicyLane {
 public:
  PolicyLane(const LifecycleTools& tools, bool slow) : tools_(tools), slow_(slow) {}

  [[noreturn]] void run() {
    for (;;) {
      const std::uint64_t seen = tools_.cluster.changes().count();
      const std::int64_t wait = std::min(visit_all() - now_millis(), longest_policy_wait_millis);
      if (wait > 0) tools_.cluster.changes().wait_past(seen, this_job::deadline_after(std::chrono::milliseconds(wait)));
      this_job::heed_cancel();
    }
  }

 private:
  struct Appointment {
    std::string revision;
    std::uint64_t index_version = 0;
    std::int64_t due = 0;
    /// So that the log says it once.
    std::string trouble;
  };

  /// Returns when the next is due.
  std::int64_t visit_all() {
    const ClusterStatePtr state = tools_.cluster.state();
    const ClusterState::Definitions& records = state->definitions(ManagedIndex::kind);
    std::erase_if(appointments_, [&](const auto& entry) { return !records.contains(entry.first); });
    std::int64_t earliest = never_due;
    bool has_orphans = false;
    for (const auto& [uuid, stored] : paced(records, 4)) {
      const IndexEntry* index = state->same_index(ManagedIndex::index_of(stored), uuid);
      has_orphans = has_orphans || index == nullptr;
      if (index == nullptr) continue;
      Appointment& appointment = appointments_[uuid];
      if (appointment.revision != ManagedIndex::revision_of(stored) ||
          appointment.index_version != index->metadata->version || appointment.due <= now_millis()) {
        appointment.revision = ManagedIndex::revision_of(stored);
        appointment.index_version = index->metadata->version;
        visit(uuid, appointment);
      }
      earliest = std::min(earliest, appointment.due);
    }
    if (has_orphans && !slow_) tools_.cluster.update(forget_deleted);
    return earliest;
  }

  void visit(const std::string& uuid, Appointment& appointment) const {
    appointment.due = never_due;
    const ClusterStatePtr state = tools_.cluster.state();
    const auto record = ManagedIndex::find(*state, uuid);
    if (!record || state->same_index(record->index, uuid) == nullptr) return;
    try {
      const IndexPolicy policy = IndexPolicy::of(record->policy);
      const IndexPolicy::Action* action = policy.require(record->state).action(record->action);
      if ((action != nullptr && action->kind->slow) != slow_) return;
      PolicyStep step(tools_, state, *record);
      appointment.due = advance_policy(step, policy);
    } catch (const std::exception&) {
      const Error error = Error::current();
      appointment.due = now_millis() + millis_after_trouble;
      if (!is_transient(error) && std::exchange(appointment.trouble, error.reason) != error.reason)
        spdlog::warn("the policy of {} cannot go on: {}", Json(record->index).dump(), Json(reason_of(error)).dump());
    }
  }

  static void forget_deleted(ClusterState& state) {
    std::erase_if(state.custom[ManagedIndex::kind], [&](const auto& record) {
      return state.same_index(ManagedIndex::index_of(record.second), record.first) == nullptr;
    });
  }

  const LifecycleTools& tools_;
  bool slow_;
  /// By UUID.
  std::map<std::string, Appointment> appointments_;
};

LeaderJobKind::Wanted wanted_lanes(const ClusterState& state) {
  if (state.definitions(ManagedIndex::kind).empty() ||
      !state.settings.flag("plugins.index_state_management.enabled", true)) {
    return {};
  }
  const std::string revision = state.settings.text("plugins.index_state_management.job_interval").value_or("");
  return {{"quick", revision}, {slow_lane, revision}};
}

}  // namespace

LeaderJobKind index_policy_jobs(const LifecycleTools& tools) {
  return {
      .name = "index policies", .takes_over = false, .wanted = wanted_lanes, .run = [&tools](const std::string& lane) {
        PolicyLane(tools, lane == slow_lane).run();
      }};
}

}  // namespace troupe
