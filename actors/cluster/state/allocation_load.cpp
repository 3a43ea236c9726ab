#include "actors/cluster/state/allocation_load.hpp"

#include <algorithm>

namespace troupe {

const ShardCopy* successor_of(const ShardPlacement& shard, const std::string& node) {
  const auto found = std::ranges::find(shard.copies, node, &ShardCopy::replaces);
  return found == shard.copies.end() ? nullptr : &*found;
}

bool is_departing(const ShardPlacement& shard, const ShardCopy& copy) {
  return copy.state == ShardCopy::State::leaving || successor_of(shard, copy.node) != nullptr;
}

ClusterLoad::ClusterLoad(const ClusterState& state) : state_(state), rules_(state.settings) {
  for (const auto& [id, member] : state.members) {
    positions_[id] = nodes_.size();
    nodes_.push_back({&member, nodes_.size(), recorded_disk(state, id)});
  }
  find_zones();
  std::int64_t shards = 0;
  std::int64_t bytes = 0;
  for (const auto& [name, index] : state.indices) {
    shards += index.metadata->shard_count;
    if (!index.placement) continue;
    const std::vector<std::int64_t> sizes = recorded_shard_sizes(state, *index.metadata);
    for (std::size_t shard = 0; shard < sizes.size(); ++shard) {
      count_on_nodes((*index.placement)[shard], sizes[shard], 1);
      bytes += sizes[shard];
    }
  }
  copy_weight_ = std::max(shard_size_step, bytes / std::max<std::int64_t>(shards, 1));
}

void ClusterLoad::find_zones() {
  for (const auto& [attribute, forced] : rules_.awareness) {
    std::map<std::string_view, std::size_t> zones;
    const auto zone_of = [&](std::string_view value) { return zones.emplace(value, zones.size()).first->second; };
    for (const std::string& value : forced) zone_of(value);
    for (NodeLoad& node : nodes_) {
      const auto value = node.member->attributes.find(attribute);
      node.zones.push_back(value == node.member->attributes.end() ? std::nullopt
                                                                  : std::optional(zone_of(value->second)));
    }
    zone_counts_.push_back(zones.size());
  }
}

const NodeLoad* ClusterLoad::node(std::string_view id) const {
  const auto found = positions_.find(absl::string_view(id.data(), id.size()));
  return found == positions_.end() ? nullptr : &nodes_[found->second];
}

void ClusterLoad::count(const PlacedShard& shard, int sign) {
  IndexLoad& index = index_load(shard.index);
  count_on_nodes(shard.placement, index.shard_bytes[shard.number], sign);
  count_in_index(shard.placement, index, sign);
}

void ClusterLoad::count_on_nodes(const ShardPlacement& shard, std::int64_t bytes, int sign) {
  for (const ShardCopy& copy : shard.copies) {
    const auto position = positions_.find(copy.node);
    if (position == positions_.end()) continue;
    NodeLoad& node = nodes_[position->second];
    // One that keeps failing, or waits for a primary, must not hold up the others.
    if (copy.state == ShardCopy::State::recovering && copy.trouble.empty() && shard.is_led()) {
      recoveries_ += sign;
      const int moves = copy.replaces.empty() ? 0 : sign;
      moves_ += moves;
      node.moves_in += moves;
      if (const auto feeder = positions_.find(shard.primary); feeder != positions_.end())
        nodes_[feeder->second].moves_out += moves;
    }
    if (is_departing(shard, copy)) {
      node.departing_bytes += sign * bytes;
      continue;
    }
    node.copies += sign;
    node.bytes += sign * bytes;
    if (copy.node == shard.primary) node.primaries += sign;
  }
}

void ClusterLoad::count_in_index(const ShardPlacement& shard, IndexLoad& index, int sign) const {
  for (const ShardCopy& copy : shard.copies) {
    const NodeLoad* holder = node(copy.node);
    if (holder != nullptr && !is_departing(shard, copy)) index.copies[holder->position] += sign;
  }
}

IndexLoad& ClusterLoad::index_load(const IndexMetadata& index) {
  if (const auto known = indices_.find(&index); known != indices_.end()) return known->second;
  IndexLoad load{IndexRules(index.settings, state_.settings), recorded_shard_sizes(state_, index),
                 std::vector<std::int32_t>(nodes_.size())};
  if (const IndexPlacementPtr& placement = state_.indices.at(index.name).placement) {
    for (const ShardPlacement& shard : *placement) count_in_index(shard, load, 1);
  }
  return indices_.emplace(&index, std::move(load)).first->second;
}

}  // namespace troupe
