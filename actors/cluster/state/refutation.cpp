#include "actors/cluster/state/refutation.hpp"

#include <algorithm>

namespace troupe {

bool is_refuted(const ClusterState& state) { return !state.definitions(refutations_kind).empty(); }

bool must_refute(const ClusterState& store, const ClusterState& seen, const std::string& node) {
  if (store.cluster_uuid != seen.cluster_uuid || is_refuted(store) || is_refuted(seen)) return false;
  return std::ranges::any_of(seen.indices, [&](const auto& index) {
    return std::ranges::any_of(*index.second.placement,
                               [&](const ShardPlacement& shard) { return shard.is_in_sync_on(node); });
  });
}

}  // namespace troupe
