#include "actors/services/stats/health_service.hpp"

#include <algorithm>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/disk_usage.hpp"
#include "actors/net/peers.hpp"
#include "actors/shards/shard_host.hpp"
#include "base/pacing.hpp"

namespace troupe {

Health::Status Health::status() const {
  return active_primaries < primaries              ? Status::red
         : unassigned + initializing + flooded > 0 ? Status::yellow
                                                   : Status::green;
}

double Health::active_percent() const {
  return primaries == 0 ? 100
                        : 100.0 * static_cast<double>(active) / static_cast<double>(active + initializing + unassigned);
}

bool HealthWishes::are_met(const Health& health, std::int64_t nodes) const {
  return health.status() <= worst && least_nodes <= nodes && nodes <= most_nodes && health.active >= least_active &&
         !(no_relocating && health.relocating > 0) && !(no_initializing && health.initializing > 0);
}

CopyState HealthService::own_state(const IndexMetadata& index, std::uint32_t shard) const {
  // A copy that is gone has been closed, or has left in a newer state than the caller's.
  const auto state = host_.state_of(index, shard);
  if (!state || state == ShardStatus::State::open) return CopyState::started;
  return state == ShardStatus::State::failed ? CopyState::unassigned : CopyState::initializing;
}

ShownCopy HealthService::show(const IndexMetadata& index, std::uint32_t shard, const ShardPlacement& placement,
                              const ShardCopy& copy) const {
  ShownCopy shown{CopyState::initializing, copy.node == placement.primary, copy.node};
  if (!copy.is_active()) return shown;
  shown.state = copy.node == cluster_.self().id ? own_state(index, shard) : CopyState::started;
  if (shown.state == CopyState::unassigned) shown.node.clear();
  if (shown.state != CopyState::started || !is_departing(placement, copy)) return shown;
  shown.state = CopyState::relocating;
  if (const ShardCopy* successor = successor_of(placement, copy.node)) shown.relocating_node = successor->node;
  return shown;
}

std::vector<ShownCopy> HealthService::copies(const ClusterState& state, const IndexEntry& index,
                                             std::uint32_t shard) const {
  const ShardPlacement& placement = (*index.placement)[shard];
  std::vector<ShownCopy> copies{{.primary = true}};
  for (const ShardCopy& copy : placement.copies) {
    if (copy.state == ShardCopy::State::absent || !state.members.contains(copy.node)) continue;
    // Nobody can record that a node has died while the store is away.
    if (!peers_.reaches(copy.node) && cluster_.is_adrift()) continue;
    if (!placement.is_led()) {
      if (copy.state == ShardCopy::State::emptying) copies.front() = {CopyState::initializing, true, copy.node};
      continue;
    }
    const ShardCopy* source = placement.copy_on(copy.replaces);
    const bool is_hidden = !copy.is_active() && (!copy.trouble.empty() || (source != nullptr && source->is_active()));
    if (copy.node == placement.primary) {
      copies.front() = show(*index.metadata, shard, placement, copy);
    } else if (!is_hidden) {
      copies.push_back(show(*index.metadata, shard, placement, copy));
    }
  }
  for (auto kept = std::ranges::count_if(placement.copies, &ShardCopy::awaited);
       copies.size() <= index.metadata->replica_count(); --kept)
    copies.push_back({.delayed = placement.is_led() && kept > 0});
  return copies;
}

std::set<std::string> HealthService::flooded_nodes(const ClusterState& state) const {
  std::set<std::string> nodes = flooded_members(state);
  nodes.erase(cluster_.self().id);
  if (host_.disk_space().status().flooded) nodes.insert(cluster_.self().id);
  return nodes;
}

bool HealthService::is_ready() const {
  const ClusterStatePtr state = cluster_.state();
  const std::string& self = cluster_.self().id;
  if (host_.leaving() || !cluster_.is_member()) return false;
  if (has_opened_) return true;
  for (const auto& [name, index] : paced(state->indices)) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) {
      const ShardCopy* const copy = (*index.placement)[shard].copy_on(self);
      if (copy != nullptr && copy->is_active() && own_state(*index.metadata, shard) == CopyState::initializing)
        return false;
    }
  }
  return has_opened_ = true;
}

void HealthService::count(const ClusterState& state, const IndexEntry& index, std::uint32_t shard,
                          const std::set<std::string>& flooded, Health& health) const {
  std::vector<ShownCopy> shown = copies(state, index, shard);
  ++health.primaries;
  if (std::ranges::any_of(shown, [&](const ShownCopy& copy) { return flooded.contains(copy.node); })) ++health.flooded;
  if (shown.front().is_active()) ++health.active_primaries;
  std::ranges::sort(shown, {}, &ShownCopy::state);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const ShownCopy& copy = shown[i];
    const bool is_wanted = i <= index.metadata->replica_count();
    if (copy.state == CopyState::relocating || !is_wanted) ++health.relocating;
    if (copy.delayed) ++health.delayed;
    if (!is_wanted) continue;
    ++(copy.is_active()                        ? health.active
       : copy.state == CopyState::initializing ? health.initializing
                                               : health.unassigned);
  }
}

Health HealthService::of_shard(const IndexEntry& index, std::uint32_t shard) const {
  Health health;
  const ClusterStatePtr state = cluster_.state();
  count(*state, index, shard, flooded_nodes(*state), health);
  return health;
}

Health HealthService::of(std::span<const IndexEntry> indices) const {
  const ClusterStatePtr state = cluster_.state();
  const std::set<std::string> flooded = flooded_nodes(*state);
  Health health;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard)
      count(*state, index, shard, flooded, health);
  }
  return health;
}

std::multiset<std::string> HealthService::indices_to_move(const ClusterStatePtr& state) const {
  {
    const Lock lock(mutex_);
    if (searched_.lock() == state) return due_;
  }
  std::multiset<std::string> names;
  for (Move& move : due_moves(*state)) names.insert(std::move(move.index));
  const Lock lock(mutex_);
  searched_ = state;
  return due_ = std::move(names);
}

Health HealthService::with_due_moves(const ClusterStatePtr& state, std::span<const IndexEntry> indices) const {
  Health health = of(indices);
  const std::multiset<std::string> moving = indices_to_move(state);
  for (const IndexEntry& index : indices)
    health.relocating += static_cast<std::int64_t>(moving.count(index.metadata->name));
  return health;
}

HealthReport HealthService::await(std::string_view expression, const IndicesOptions& options,
                                  const HealthWishes& wishes) const {
  HealthReport report;
  const auto is_met = [&] {
    const ClusterStatePtr state = cluster_.state();
    report = {};
    try {
      report.indices = resolve_entries(*state, expression, options);
    } catch (const Error& error) {
      if (!error.is(missing_index)) throw;
      report.missing = true;  // It may yet be created.
    }
    report.health = with_due_moves(state, report.indices);
    return !report.missing && wishes.are_met(report.health, std::ssize(state->members) +
                                                                (state->members.contains(cluster_.self().id) ? 0 : 1));
  };
  const bool met = cluster_.changes().wait_until(is_met, this_job::deadline_after(wishes.timeout));
  report.timed_out = !met;
  return report;
}

}  // namespace troupe
