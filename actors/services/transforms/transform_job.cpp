#include "actors/services/transforms/transform_job.hpp"

#include <spdlog/spdlog.h>

#include <algorithm>

#include "actors/net/peers.hpp"
#include "actors/runtime/background_tasks.hpp"
#include "actors/runtime/job.hpp"
#include "actors/services/transforms/transform_pass.hpp"
#include "actors/services/transforms/transform_record.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

constexpr std::string_view transform_action = "cluster:admin/opendistro/transform/run";
constexpr const char* handover_procedure = "transforms/hand_over";

std::vector<std::uint64_t> tasks_of_transform(Node& node, const std::string& id) {
  std::vector<std::uint64_t> found;
  for (const TaskInfo& task : node.tasks().list()) {
    if (task.action == transform_action && task.description == id) found.push_back(task.id);
  }
  return found;
}

/// Whether trying again later may succeed.
bool is_transient(const Error& error) {
  return error.status == 429 || error.status == 503 || error.type == "task_cancelled_exception" ||
         error.type == "version_conflict_engine_exception" || error.type == "search_context_missing_exception" ||
         std::ranges::any_of(error.cause, is_transient);
}

/// Returns once no other member runs the transform, and this node has all the progress that they saved.
void take_transform_over(Node& node, const std::string& id) {
  const ClusterStatePtr state = node.catch_up(UINT64_MAX);
  std::vector<Peers::Call> calls;
  for (const auto& [other, member] : state->members) {
    if (other != node.id()) calls.push_back({other, handover_procedure, id});
  }
  for (Result<std::string>& reply : node.peers()->call_all(std::move(calls))) reply.throw_if_failed();
  node.catch_up(UINT64_MAX);
}

class TransformJob {
 public:
  TransformJob(Node& node, TransformRecord record) : node_(node), record_(std::move(record)) {}

  void run() {
    const PassOwner owner{[this] { return save(); }, [this] { return is_current(*node_.catch_up(UINT64_MAX)); }};
    sleep_until(transform_.schedule.start_millis);
    while (transform_.enabled && is_current(*node_.state())) {
      std::optional<Error> failure;
      const ClusterStatePtr before = node_.state();
      try {
        if (run_transform_pass(node_, record_, owner)) transform_.continuous ? void(save()) : end("finished");
      } catch (const Error& error) {
        failure = error;
      }
      if (failure)
        spdlog::warn("transform {} failed: {}", Json(transform_.id).dump(), Json(reason_of(*failure)).dump());
      if (failure && !is_transient(*failure) && !lost_index(*before)) return end("failed", reason_of(*failure));
      if (transform_.enabled) sleep_until(transform_.schedule.next_after(now_millis()));
    }
  }

 private:
  static std::string reason_of(const Error& error) {
    return error.cause.empty() ? error.reason : error.reason + ": " + reason_of(error.cause.front());
  }

  static void sleep_until(std::int64_t millis) {
    constexpr std::int64_t longest = 86'400'000;
    while (now_millis() < millis)
      this_job::sleep_for(std::chrono::milliseconds(std::min(longest, millis - now_millis())));
  }

  bool is_current(const ClusterState& state) const {
    const auto stored = TransformRecord::find(state, transform_.id);
    return node_.leads() && stored && stored->uuid == record_.uuid && stored->version == record_.version;
  }

  /// Whether an index has been deleted or closed since, which may well have failed a continuous transform's pass.
  bool lost_index(const ClusterState& before) const {
    const ClusterStatePtr now = node_.state();
    return transform_.continuous && std::ranges::any_of(before.indices, [&](const auto& entry) {
             const IndexMetadata& old = *entry.second.metadata;
             const auto found = now->indices.find(old.name);
             return found == now->indices.end() || found->second.metadata->uuid != old.uuid ||
                    found->second.metadata->closed != old.closed;
           });
  }

  bool save() {
    progress_.updated_millis = now_millis();
    bool stored = false;
    node_.update([&](ClusterState& state) {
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

  Node& node_;
  TransformRecord record_;
  Transform& transform_ = record_.transform;
  TransformProgress& progress_ = record_.progress;
};

}  // namespace

void launch_transform(Node& node, const std::string& id) {
  const auto body = [&node, id](TaskList::Entry& task) {
    const this_job::Cancellable cancellable;
    // An earlier job's last write must not land after this one's first.
    halt_transform(node, id, task.id());
    if (node.peers() != nullptr) take_transform_over(node, id);
    if (auto record = TransformRecord::find(*node.state(), id); record && record->transform.enabled)
      TransformJob(node, std::move(*record)).run();
    return Json::object();
  };
  node.background_tasks().start(
      {.action = std::string(transform_action), .description = id, .cancellable = true, .body = body});
}

void serve_transform_handover(Node& node) {
  node.peers()->serve(handover_procedure, [&node](std::string_view id) {
    node.catch_up(UINT64_MAX);
    if (node.leads()) throw Error(503, "status_exception", fmt::format("the node [{}] leads", node.name()));
    halt_transform(node, std::string(id), UINT64_MAX);
    return std::string();
  });
}

void halt_transform(Node& node, const std::string& id, std::uint64_t before) {
  for (const std::uint64_t task : tasks_of_transform(node, id)) {
    if (task >= before) continue;
    node.tasks().cancel(task, "the transform was stopped or changed");
    while (std::ranges::count(tasks_of_transform(node, id), task) != 0)
      this_job::sleep_for(std::chrono::milliseconds(2));
  }
}

std::uint64_t transform_task_bound(Node& node, const std::string& id) {
  const std::vector<std::uint64_t> tasks = tasks_of_transform(node, id);
  return tasks.empty() ? 0 : std::ranges::max(tasks) + 1;
}

}  // namespace troupe
