#include "actors/shards/in_sync_set.hpp"

#include <algorithm>
#include <functional>

#include "index/metadata/names.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {
namespace {

/// Runs `change` on the shard's placement, if `term` is still its primary's.
void change_placement(Cluster& cluster, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                      const std::function<void(ShardPlacement&)>& change) {
  cluster.update_quietly([&](ClusterState& next) {
    const IndexEntry& entry = next.require_index(index.name, index.uuid);
    IndexPlacement placement = *entry.placement;
    if (placement[shard].primary_term != term) {
      throw stale_primary("[{}][{}] has a primary of term [{}], and this one is of term [{}]", index.name, shard,
                          placement[shard].primary_term, term);
    }
    change(placement[shard]);
    if (placement != *entry.placement)
      next.indices.at(index.name).placement = std::make_shared<IndexPlacement>(placement);
  });
}

}  // namespace

bool mark_copy_in_sync(Cluster& cluster, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                       const ShardCopy& copy) {
  bool marked = false;
  change_placement(cluster, index, shard, term, [&](ShardPlacement& placement) {
    ShardCopy* listed = placement.copy_on(copy.node);
    marked = listed != nullptr && listed->allocation == copy.allocation && listed->state != ShardCopy::State::absent;
    if (marked) listed->state = ShardCopy::State::in_sync;
  });
  return marked;
}

void mark_copy_stale(Cluster& cluster, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                     const std::string& copy_node) {
  change_placement(cluster, index, shard, term, [&](ShardPlacement& placement) {
    ShardCopy* copy = placement.copy_on(copy_node);
    const auto stands_in = [&](const ShardCopy& other) {
      return &other != copy && other.state == ShardCopy::State::in_sync;
    };
    if (copy == nullptr || copy->state == ShardCopy::State::absent) return;
    if (std::ranges::none_of(placement.copies, stands_in)) {
      if (placement.primary == copy_node) placement.failed_term = term;
      return;
    }
    copy->state = ShardCopy::State::recovering;
    copy->allocation = random_uuid();
    if (placement.primary == copy_node) placement.primary.clear();
  });
}

}  // namespace troupe
