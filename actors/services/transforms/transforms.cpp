#include "actors/services/transforms/transforms.hpp"

#include <spdlog/spdlog.h>

#include <future>
#include <map>

#include "actors/runtime/job.hpp"
#include "actors/services/transforms/checkpoints.hpp"
#include "actors/services/transforms/transform_check.hpp"
#include "actors/services/transforms/transform_job.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

/// Each one that is enabled holds a place among the background tasks.
constexpr std::size_t max_transforms = 100;

void refuse_changes(const Transform& old, const Transform& changed) {
  Json before = old.to_json();
  Json after = changed.to_json();
  for (const char* name :
       {"source_index", "target_index", "data_selection_query", "groups", "aggregations", "continuous"}) {
    if (before[name] != after[name])
      throw Error(400, "status_exception", fmt::format("Not allowed to modify [{}]", name));
  }
}

/// Stores the record that `change` gives as the next version, and gives that version a job in place of the old one's.
TransformRecord revise(Node& node, const std::string& id,
                       const std::function<TransformRecord(const ClusterState&)>& change) {
  const std::uint64_t earlier_tasks = transform_task_bound(node, id);
  TransformRecord record;
  node.update([&](ClusterState& state) {
    record = change(state);
    ++record.version;
    record.updated_millis = now_millis();
    std::string& status = record.progress.status;
    if (record.transform.enabled) {
      record.enabled_millis = record.updated_millis;
      record.progress.failure_reason = {};
      if (status != "init") status = "started";
    } else if (status == "started") {
      status = "stopped";
    }
    record.store(state);
  });
  halt_transform(node, id, earlier_tasks);
  if (record.transform.enabled && node.peers() == nullptr) launch_transform(node, id);
  return record;
}

/// The UUID and the version of transforms, by id.
using TransformVersions = std::map<std::string, std::pair<std::string, std::int64_t>>;

TransformVersions enabled_transforms(const ClusterState& state) {
  TransformVersions enabled;
  for (const auto& [id, stored] : state.definitions(TransformRecord::kind)) {
    const TransformRecord record = TransformRecord::require(state, id);
    if (record.transform.enabled) enabled[id] = {record.uuid, record.version};
  }
  return enabled;
}

/// In a cluster a transform may be changed through any node, and the lead may move, so each node watches for both.
void watch_transforms(Node& node) {
  const this_job::Cancellable cancellable;
  TransformVersions wanted;
  TransformVersions launched;
  for (ClusterStatePtr seen;; this_job::sleep_for(std::chrono::seconds(1))) {
    try {
      const ClusterStatePtr state = node.leads() ? node.state() : nullptr;
      if (std::exchange(seen, state) != state) wanted = state ? enabled_transforms(*state) : TransformVersions();
      for (const auto& [id, version] : launched) {
        if (!wanted.contains(id)) halt_transform(node, id, UINT64_MAX);
      }
      std::erase_if(launched, [&](const auto& entry) { return !wanted.contains(entry.first); });
      for (const auto& [id, version] : wanted) {
        // A job ends early if it cannot take the transform over yet, or if the lead was elsewhere for a moment.
        if (launched[id] != version || transform_task_bound(node, id) == 0) launch_transform(node, id);
        launched[id] = version;
      }
    } catch (const Error& error) {
      spdlog::warn("cannot start a transform yet: {}", error.reason);
    }
  }
}

}  // namespace

void resume_transforms(Node& node) {
  if (node.peers() != nullptr) {
    serve_checkpoints(node);
    serve_transform_handover(node);
    const auto ended = std::make_shared<std::promise<void>>();
    const JobHandle watcher = start_job(
        node.runtime(), [&node] { watch_transforms(node); },
        [ended](const std::optional<Error>&) { ended->set_value(); });
    return node.at_stop([watcher, ended] {
      watcher.cancel("the node is shutting down");
      ended->get_future().wait();
    });
  }
  const ClusterStatePtr state = node.state();
  if (state->definitions(TransformRecord::kind).empty()) return;
  run_job(node.runtime(), [&] {
    for (const auto& [id, stored] : state->definitions(TransformRecord::kind)) launch_transform(node, id);
  });
}

TransformRecord put_transform(Node& node, const Transform& transform, std::optional<std::int64_t> if_version) {
  if (!if_version) check_transform(node, transform);
  return revise(node, transform.id, [&](const ClusterState& state) {
    auto record =
        if_version ? TransformRecord::require(state, transform.id) : TransformRecord::find(state, transform.id);
    if (record && record->version != if_version) {
      throw Error(409, "version_conflict_engine_exception",
                  fmt::format("[{}]: version conflict, the transform exists with seqNo [{}] and primary term [1]",
                              transform.id, record->version - 1));
    }
    if (record) refuse_changes(record->transform, transform);
    if (!record && state.definitions(TransformRecord::kind).size() >= max_transforms)
      throw illegal_argument("there are [{}] transforms, which is the limit", max_transforms);
    if (!record) record = TransformRecord{.uuid = random_uuid()};
    record->transform = transform;
    return std::move(*record);
  });
}

void set_transform_enabled(Node& node, const std::string& id, bool enabled) {
  revise(node, id, [&](const ClusterState& state) {
    TransformRecord record = TransformRecord::require(state, id);
    record.transform.enabled = enabled;
    return record;
  });
}

std::vector<TransformRecord> delete_transforms(Node& node, const std::vector<std::string>& ids, bool force) {
  std::vector<std::uint64_t> earlier_tasks;
  std::vector<TransformRecord> deleted;
  node.update([&](ClusterState& state) {
    earlier_tasks.clear();
    deleted.clear();
    for (const std::string& id : ids) {
      earlier_tasks.push_back(transform_task_bound(node, id));
      if (deleted.emplace_back(TransformRecord::require(state, id)).transform.enabled && !force) {
        throw Error(
            409, "status_exception",
            fmt::format("[{}] transform(s) are enabled, please disable them before deleting them or set force flag",
                        id));
      }
      state.custom[TransformRecord::kind].erase(id);
    }
  });
  for (std::size_t i = 0; i < ids.size(); ++i) halt_transform(node, ids[i], earlier_tasks[i]);
  return deleted;
}

}  // namespace troupe
