#include "actors/cluster/state/allocator.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>
#include <set>

#include "actors/cluster/state/shard_change.hpp"
#include "base/number_text.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {
namespace {

/// An earlier release took any value for these settings, and a plan must not fail on one that it stored.
std::optional<std::string> stored_word(const Settings& settings, const std::string& name) {
  const Json* value = settings.find(name);
  return value != nullptr && value->is_string() ? std::optional(absl::AsciiStrToLower(value->string())) : std::nullopt;
}

/// Moves that even out the nodes wait while this many copies recover.
std::size_t most_rebalancing_recoveries(const Settings& settings) {
  const std::string most =
      stored_word(settings, "cluster.routing.allocation.cluster_concurrent_rebalance").value_or("");
  return most == "-1" ? SIZE_MAX : parse_number<std::size_t>(most).value_or(2);
}

}  // namespace

Allocator::Allocator(const ClusterState& state) : state_(state) {
  for (const auto& [id, member] : state.members) load_[id] = 0;
  for (const auto& [name, index] : state.indices) {
    if (!index.placement) continue;
    for (const ShardPlacement& shard : *index.placement) count(*index.metadata, shard, 1);
  }
}

void Allocator::count(const IndexMetadata& /*index*/, const ShardPlacement& shard, int sign) {
  for (const ShardCopy& copy : shard.copies) {
    if (!state_.members.contains(copy.node)) continue;
    if (copy.state == ShardCopy::State::recovering) recoveries_ += sign;
    if (std::ranges::find(shard.copies, copy.node, &ShardCopy::replaces) != shard.copies.end()) continue;
    load_[copy.node] += sign;
    if (copy.node == shard.primary) primaries_[copy.node] += sign;
  }
}

bool Allocator::allows(const IndexMetadata& index, const std::string& setting, std::string_view copies) const {
  const std::string value = stored_word(index.settings, "index." + setting)
                                .value_or(stored_word(state_.settings, "cluster." + setting).value_or("all"));
  return value == "all" || value == copies;
}

std::string Allocator::place(const IndexMetadata& index, const ShardPlacement& shard) {
  std::string best;
  if (!shard.copies.empty() && !allows(index, "routing.allocation.enable", "replicas")) return best;
  const auto weight = [&](const std::string& id) {
    return std::pair(load_[id], shard.copies.empty() ? primaries_[id] : 0);
  };
  for (const auto& [id, member] : state_.members) {
    if (shard.copy_on(id) == nullptr && (best.empty() || weight(id) < weight(best))) best = id;
  }
  return best;
}

std::string Allocator::surplus(const IndexMetadata& /*index*/, const ShardPlacement& shard) {
  return std::ranges::max(shard.readers(), {},
                          [&](const std::string& node) { return std::pair(load_[node], node != shard.primary); });
}

void Allocator::rebalance(const IndexMetadata& index, ShardPlacement& shard) {
  if (!shard.is_complete() || shard.copies.size() > shard.wanted ||
      recoveries_ >= most_rebalancing_recoveries(state_.settings))
    return;
  const std::string source = surplus(index, shard);
  const std::string target = place(index, shard);
  if (target.empty() || load_[source] < load_[target] + 2) return;
  if (!allows(index, "routing.rebalance.enable", source == shard.primary ? "primaries" : "replicas")) return;
  count(index, shard, -1);
  add_copy(shard, state_.members.at(target), source);
  count(index, shard, 1);
}

bool Allocator::is_even() const {
  if (load_.empty()) return true;
  const auto [least, most] = std::ranges::minmax_element(load_, {}, [](const auto& node) { return node.second; });
  return most->second < least->second + 2;
}

// A node that has left counts while its place is kept, so a restart drops no copy.
bool expand_replicas(ClusterState& state) {
  bool changed = false;
  for (const auto& [name, index] : state.indices) {
    if (!expanded_replicas(*index.metadata, 1)) continue;
    std::set<std::string_view> nodes;
    for (const auto& [id, member] : state.members) nodes.insert(id);
    for (std::size_t shard = 0; index.placement && shard < index.placement->size(); ++shard) {
      for (const ShardCopy& copy : (*index.placement)[shard].copies) {
        if (copy.awaited) nodes.insert(copy.node);
      }
    }
    const std::uint32_t wanted = expanded_replicas(*index.metadata, nodes.size()).value_or(0);
    if (wanted == index.metadata->replica_count()) continue;
    state.edit(name).settings.values["index.number_of_replicas"] = std::to_string(wanted);
    changed = true;
  }
  return changed;
}

bool plan_moves(ClusterState& state) {
  Allocator allocator(state);
  bool changed = false;
  for (auto& [name, index] : state.indices) {
    if (allocator.is_even()) break;
    IndexPlacement placement = *index.placement;
    for (ShardPlacement& shard : placement) allocator.rebalance(*index.metadata, shard);
    if (placement == *index.placement) continue;
    index.placement = std::make_shared<const IndexPlacement>(std::move(placement));
    changed = true;
  }
  return changed;
}

}  // namespace troupe
