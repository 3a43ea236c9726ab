#include "actors/services/stats/health_service.hpp"

#include <algorithm>

#include "actors/shards/shard_host.hpp"

namespace troupe {

Health::Status Health::status() const {
  return active_primaries < primaries ? Status::red : unassigned + initializing > 0 ? Status::yellow : Status::green;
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

std::vector<ShownCopy> HealthService::copies(const IndexEntry& index, std::uint32_t shard) const {
  std::vector<ShownCopy> copies{{.primary = true}};
  if (const ShardPlacement& placement = (*index.placement)[shard]; placement.is_led()) {
    const ClusterStatePtr state = cluster_.state();
    for (const ShardCopy& copy : placement.copies) {
      if (copy.state == ShardCopy::State::absent || !state->members.contains(copy.node)) continue;
      const bool primary = copy.node == placement.primary;
      const CopyState in_sync =
          copy.node == cluster_.self().id ? own_state(*index.metadata, shard) : CopyState::started;
      (primary ? copies.front() : copies.emplace_back()) = {copy.is_active() ? in_sync : CopyState::initializing,
                                                            primary, copy.node};
    }
  }
  for (ShownCopy& copy : copies) {
    if (copy.state == CopyState::unassigned) copy.node.clear();
  }
  copies.resize(std::max<std::size_t>(copies.size(), index.metadata->replica_count() + 1));
  return copies;
}

void HealthService::count(const IndexEntry& index, std::uint32_t shard, Health& health) const {
  std::vector<ShownCopy> shown = copies(index, shard);
  const std::int64_t unassigned_before = health.unassigned;
  ++health.primaries;
  if (shown.front().state == CopyState::started) ++health.active_primaries;
  std::ranges::sort(shown, {}, &ShownCopy::state);
  for (std::size_t i = 0; i < shown.size(); ++i) {
    const CopyState state = shown[i].state;
    ++(i > index.metadata->replica_count() ? health.relocating
       : state == CopyState::started       ? health.active
       : state == CopyState::initializing  ? health.initializing
                                           : health.unassigned);
  }
  const ShardPlacement& placement = (*index.placement)[shard];
  const std::int64_t absent = std::ranges::count(placement.copies, ShardCopy::State::absent, &ShardCopy::state);
  health.delayed += std::min(absent, health.unassigned - unassigned_before);
}

Health HealthService::of_shard(const IndexEntry& index, std::uint32_t shard) const {
  Health health;
  count(index, shard, health);
  return health;
}

Health HealthService::of(std::span<const IndexEntry> indices) const {
  Health health;
  for (const IndexEntry& index : indices) {
    for (std::uint32_t shard = 0; shard < index.metadata->shard_count; ++shard) count(index, shard, health);
  }
  return health;
}

HealthReport HealthService::await(std::string_view expression, const IndicesOptions& options,
                                  const HealthWishes& wishes) const {
  HealthReport report;
  const auto is_met = [&] {
    report = {};
    try {
      report.indices = resolve_entries(*cluster_.state(), expression, options);
    } catch (const Error& error) {
      if (!error.is(missing_index)) throw;
      report.missing = true;  // It may yet be created.
    }
    report.health = of(report.indices);
    return !report.missing && wishes.are_met(report.health, std::ssize(cluster_.live_nodes()));
  };
  const bool met = cluster_.changes().wait_until(is_met, this_job::deadline_after(wishes.timeout));
  report.timed_out = !met;
  return report;
}

}  // namespace troupe
