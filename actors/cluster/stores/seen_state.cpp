#include "actors/cluster/stores/seen_state.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "actors/cluster/state/refutation.hpp"
#include "actors/cluster/stores/stored_state.hpp"

namespace troupe {
namespace {

constexpr std::string_view rebuild_advice = "stop all nodes, and run `troupe cluster rebuild` on their data folders";

}  // namespace

SeenState::SeenState(MetadataLog log)
    : log_(std::move(log)), kept_(std::make_shared<const ClusterState>(restore_state(log_.version(), log_.entries()))) {
  log_.take_over();
}

void SeenState::keep(ClusterStatePtr state) {
  try {
    log_.append(state->version, state_changes(*kept_, *state), MetadataLog::Urgency::vital);
    kept_ = std::move(state);
    if (std::exchange(failing_, false)) spdlog::info("the data folder has the cluster's metadata again");
  } catch (const Error& error) {
    if (!std::exchange(failing_, true))
      spdlog::warn("the data folder's copy of the cluster's metadata falls behind: {}", error.reason);
  }
}

EntryChanges refutation(const ClusterState& seen, const std::string& node) {
  return state_changes({}, {.custom = {{refutations_kind, {{node, seen.version}}}}});
}

std::string refuted_store_reason(const ClusterState& store) {
  return fmt::format("the node [{}] has seen changes that etcd lacks, as if etcd was restored from a backup: {}",
                     store.definitions(refutations_kind).begin()->first, rebuild_advice);
}

std::string stale_store_reason(const ClusterState& store, const ClusterState& seen) {
  std::string problem = "is empty";
  if (store.version != 0 && store.cluster_uuid != seen.cluster_uuid) {
    problem = fmt::format("holds another cluster, [{}]", store.cluster_uuid);
  } else if (store.version != 0) {
    problem = fmt::format("lacks that change: it has version [{}], as if restored from a backup", store.version);
  }
  return fmt::format(
      "this node has seen version [{}] of the cluster [{}], and etcd {}. If it is the right etcd, it has lost data: {}",
      seen.version, seen.cluster_uuid, problem, rebuild_advice);
}

}  // namespace troupe
