#include "actors/services/transforms/transform_service.hpp"

#include <spdlog/spdlog.h>

#include "actors/services/transforms/pivot.hpp"
#include "actors/services/transforms/transform_check.hpp"
#include "actors/services/transforms/transform_job.hpp"
#include "base/glob.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"
#include "index/shard/write_condition.hpp"

namespace troupe {
namespace {

/// Each one that is enabled holds a job on the leader.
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

}  // namespace

TransformService::TransformService(Cluster& cluster, LeaderJobs& leader_jobs, const TransformTools& tools)
    : cluster_(cluster), leader_jobs_(leader_jobs), tools_(tools) {
  leader_jobs.add(transform_jobs(cluster, tools_));
}

TransformRecord TransformService::revise(const std::function<TransformRecord(const ClusterState&)>& change) {
  TransformRecord record;
  cluster_.update([&](ClusterState& state) {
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
  leader_jobs_.settle();
  return record;
}

TransformRecord TransformService::put(const Transform& transform, std::optional<std::int64_t> if_version) {
  if (!if_version) check_transform(tools_, transform);
  return revise([&](const ClusterState& state) {
    auto record =
        if_version ? TransformRecord::require(state, transform.id) : TransformRecord::find(state, transform.id);
    if (record && record->version != if_version) {
      throw version_conflict("[{}]: version conflict, the transform exists with seqNo [{}] and primary term [1]",
                             transform.id, record->version - 1);
    }
    if (record) refuse_changes(record->transform, transform);
    if (!record && state.definitions(TransformRecord::kind).size() >= max_transforms)
      throw illegal_argument("there are [{}] transforms, which is the limit", max_transforms);
    if (!record) record = TransformRecord{.uuid = random_uuid()};
    record->transform = transform;
    return std::move(*record);
  });
}

void TransformService::set_enabled(const std::string& id, bool enabled) {
  revise([&](const ClusterState& state) {
    TransformRecord record = TransformRecord::require(state, id);
    record.transform.enabled = enabled;
    return record;
  });
}

std::vector<TransformRecord> TransformService::remove(const std::vector<std::string>& ids, bool force) {
  std::vector<TransformRecord> deleted;
  cluster_.update([&](ClusterState& state) {
    deleted.clear();
    for (const std::string& id : ids) {
      if (deleted.emplace_back(TransformRecord::require(state, id)).transform.enabled && !force) {
        throw Error(
            409, "status_exception",
            fmt::format("[{}] transform(s) are enabled, please disable them before deleting them or set force flag",
                        id));
      }
      state.custom[TransformRecord::kind].erase(id);
    }
  });
  leader_jobs_.settle();
  return deleted;
}

TransformRecord TransformService::get(const std::string& id) const {
  return TransformRecord::require(*cluster_.state(), id);
}

std::vector<TransformRecord> TransformService::find(std::string_view pattern) const {
  const ClusterStatePtr state = cluster_.state();
  std::vector<TransformRecord> found;
  for (const auto& [id, stored] : state->definitions(TransformRecord::kind)) {
    if (glob_match(pattern, id)) found.push_back(TransformRecord::require(*state, id));
  }
  return found;
}

Json TransformService::writes_behind(const TransformRecord& record) const {
  const Json now = tools_.checkpoints.read(source_indices(*cluster_.state(), record.transform));
  return writes_between(*cluster_.state(), record.progress.covered, now);
}

Json::Array TransformService::preview(Transform transform) const {
  transform.page_size = 10;
  check_transform(tools_, transform);
  const SourceView view(tools_.searches, transform);
  const Pivot pivot(tools_, transform, view);
  Json::Array documents;
  for (const SourceGroup& group : pivot.all_groups({}).groups)
    documents.push_back(pivot.document_of(group.key, pivot.total_of(group)));
  return documents;
}

}  // namespace troupe
