#include "actors/cluster/stores/lost_copies.hpp"

#include <spdlog/spdlog.h>

#include "actors/cluster/stores/stored_state.hpp"

namespace troupe {
namespace {

void give_up_lost_copies_of(IndexEntry& index, const DataFolder& folder) {
  IndexPlacement placement = *index.placement;
  for (std::uint32_t number = 0; number < placement.size(); ++number) {
    ShardPlacement& shard = placement[number];
    if (!shard.is_in_sync_on(folder.node_id()) || shard.in_sync_count() < 2) continue;
    if (!folder.loss_of(index.metadata->uuid, number)) continue;
    spdlog::warn("the shard in {}/{} has lost its files, and will be rebuilt from another copy",
                 folder.index_path(index.metadata->uuid), number);
    shard.copy_on(folder.node_id())->state = ShardCopy::State::recovering;
    if (shard.primary == folder.node_id()) shard.primary.clear();
  }
  if (placement != *index.placement) index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
}

}  // namespace

void give_up_lost_copies(MetadataStore& store, const DataFolder& folder) {
  for (;;) {
    const ClusterState stored = restore_state(store.load(0));
    ClusterState next = stored;
    for (auto& [name, index] : next.indices) {
      if (index.placement) give_up_lost_copies_of(index, folder);
    }
    const MetadataStore::Changes changes = state_changes(stored, next);
    if (changes.empty() || store.commit(stored.version, changes)) return;
  }
}

}  // namespace troupe
