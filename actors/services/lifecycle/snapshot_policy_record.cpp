#include "actors/services/lifecycle/snapshot_policy_record.hpp"

#include "base/json_record.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

void visit_snapshot_policy(auto& record, const auto& visit) {
  visit("policy", record.policy);
  visit("enabled", record.enabled);
  visit("version", record.version);
  visit("updated_millis", record.updated_millis);
  visit("revision", record.revision);
  const auto visit_run = [&](const std::string& prefix, auto& run) {
    visit(prefix + "start_millis", run.start_millis);
    visit(prefix + "end_millis", run.end_millis);
    visit(prefix + "status", run.status);
    visit(prefix + "retries", run.retries);
    visit(prefix + "snapshot", run.snapshot);
    visit(prefix + "message", run.message);
    visit(prefix + "cause", run.cause);
  };
  visit_run("creation_", record.creation);
  visit_run("deletion_", record.deletion);
}

}  // namespace

std::optional<SnapshotPolicyRecord> SnapshotPolicyRecord::find(const ClusterState& state, const std::string& name) {
  const ClusterState::Definitions& all = state.definitions(kind);
  const auto stored = all.find(name);
  if (stored == all.end()) return std::nullopt;
  SnapshotPolicyRecord record{name};
  visit_snapshot_policy(record, JsonRecordReader(stored->second));
  return record;
}

SnapshotPolicyRecord SnapshotPolicyRecord::require(const ClusterState& state, const std::string& name) {
  auto record = find(state, name);
  if (!record) throw Error(404, "status_exception", fmt::format("Snapshot management policy [{}] not found", name));
  return std::move(*record);
}

std::optional<std::string> SnapshotPolicyRecord::edition_if_enabled(const Json& stored) {
  if (stored.find("enabled") == nullptr) return std::nullopt;
  return fmt::format("{}/{}", stored.find("version")->as_long(), stored.find("updated_millis")->as_long());
}

void SnapshotPolicyRecord::store(ClusterState& state) {
  revision = random_uuid();
  visit_snapshot_policy(*this, JsonRecordWriter(state.custom[kind][name]));
}

}  // namespace troupe
