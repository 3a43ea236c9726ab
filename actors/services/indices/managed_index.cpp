#include "actors/services/indices/managed_index.hpp"

#include <algorithm>

#include "base/json_record.hpp"
#include "base/units.hpp"
#include "index/metadata/names.hpp"

namespace troupe {
namespace {

void visit_managed(auto& record, const auto& visit) {
  visit("index", record.index);
  visit("revision", record.revision);
  visit("managed_millis", record.managed_millis);
  visit("policy_id", record.policy.id);
  visit("policy_version", record.policy.version);
  visit("policy", record.policy.text);
  visit("next_policy_id", record.next_policy.id);
  visit("next_policy_version", record.next_policy.version);
  visit("next_policy", record.next_policy.text);
  visit("next_policy_state", record.next_policy_state);
  visit("state", record.state);
  visit("state_millis", record.state_millis);
  visit("visited", record.visited);
  visit("action", record.action);
  visit("action_millis", record.action_millis);
  visit("retries", record.retries);
  visit("last_retry_millis", record.last_retry_millis);
  visit("failed", record.failed);
  visit("completed", record.completed);
  visit("message", record.message);
  visit("cause", record.cause);
  visit("born_of_rollover", record.born_of_rollover);
  visit("snapshot", record.snapshot);
  visit("unsaved", record.unsaved);
  visit("saved_by", record.saved_by);
  visit("saved_at", record.saved_at);
  visit("closed_at", record.closed_at);
}

}  // namespace

std::optional<ManagedIndex> ManagedIndex::find(const ClusterState& state, const std::string& uuid) {
  const ClusterState::Definitions& all = state.definitions(kind);
  const auto stored = all.find(uuid);
  if (stored == all.end()) return std::nullopt;
  ManagedIndex record{.uuid = uuid};
  visit_managed(record, JsonRecordReader(stored->second));
  return record;
}

const std::string& ManagedIndex::revision_of(const Json& stored) { return stored.find("revision")->string(); }

const std::string& ManagedIndex::index_of(const Json& stored) { return stored.find("index")->string(); }

void ManagedIndex::store(ClusterState& cluster_state) {
  revision = random_uuid();
  visit_managed(*this, JsonRecordWriter(cluster_state.custom[kind][uuid]));
}

void ManagedIndex::enter(std::string next_state) {
  state = std::move(next_state);
  if (std::ranges::count(visited, state) == 0) visited.push_back(state);
  begin_action(0);
  state_millis = action_millis;
}

void ManagedIndex::begin_action(std::int64_t number) {
  action = number;
  action_millis = now_millis();
  retries = last_retry_millis = 0;
  failed = completed = false;
  cause.clear();
  snapshot.clear();
}

}  // namespace troupe
