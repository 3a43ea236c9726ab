#include "actors/services/allocation/flood_watch.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "actors/cluster/state/allocation_rules.hpp"
#include "actors/cluster/state/disk_usage.hpp"

namespace troupe {

FloodWatch::FloodWatch(Runtime& runtime, const DataFolder& data, Cluster& cluster)
    : data_(data), cluster_(cluster), watching_(runtime) {
  data.space().on_change = [this] {
    turned_.notify();
    cluster_.changes().notify();
  };
}

void FloodWatch::prepare(const ClusterState& before, const ClusterState& next) {
  if (before.settings == next.settings && before.version != 0) return;
  const ClusterRules rules(next.settings);
  data_.space().set_flood_stage(rules.heeds_disks ? std::optional(rules.flood_stage) : std::nullopt);
}

void FloodWatch::start() {
  watching_.start([this] { keep_watching(); });
}

// Writes measure the disk themselves. This notices what other programs do while none comes.
void FloodWatch::keep_watching() {
  constexpr std::chrono::seconds pause{1};
  const this_job::Cancellable between_rounds;
  for (bool flooded = false;;) {
    const std::uint64_t seen = turned_.count();
    const bool was_flooded = flooded;
    this_job::run_blocking(Runtime::Pool::disk, [&] { flooded = data_.space().status().flooded; });
    if (flooded && !was_flooded)
      spdlog::warn("the disk of {} is at its flood stage: writes are refused until it has room", data_.path());
    if (was_flooded && !flooded) spdlog::info("the disk of {} has room again", data_.path());
    publish(flooded);
    // A flood is made known at once, and for a whole pause, so a disk at the mark costs few changes of the state.
    flooded ? this_job::sleep_for(pause) : void(turned_.wait_past(seen, this_job::deadline_after(pause)));
    this_job::heed_cancel();
  }
}

void FloodWatch::publish(bool flooded) {
  const ClusterStatePtr state = cluster_.state();
  if (!state->can_grow() || cluster_.is_adrift() || flooded_members(*state).contains(data_.node_id()) == flooded)
    return;
  try {
    cluster_.update_quietly([&](ClusterState& next) { record_flood(next, data_.node_id(), flooded); });
  } catch (const Error& error) {
    spdlog::debug("the other nodes hear of this one's disk later: {}", error.reason);
  }
}

}  // namespace troupe
