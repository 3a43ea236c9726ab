#include "actors/cluster/placement_job.hpp"

#include <algorithm>

#include "actors/cluster/state/allocator.hpp"
#include "actors/cluster/state/placement_plan.hpp"
#include "actors/cluster/state/refutation.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

void keep_placement_planned(Cluster& cluster) {
  constexpr std::int64_t a_day = 86'400'000;
  for (;;) {
    const ClusterStatePtr state = cluster.state();
    // Each update plans. The trial spares the store a visit when there is nothing to do.
    if (ClusterState trial = *state; plan_placement(trial, now_millis()) || plan_moves(trial)) {
      cluster.update_quietly([](ClusterState& next) {
        if (is_refuted(next)) return;  // Any update plans, but only one that changes nothing else passes.
        plan_placement(next, now_millis());
        plan_moves(next);
      });
    }
    const std::optional<std::int64_t> due = next_plan_millis(*state);
    cluster.changes().wait_until([&] { return cluster.state() != state; },
                                 due ? this_job::deadline_after(std::chrono::milliseconds(
                                           std::clamp<std::int64_t>(*due - now_millis(), 1, a_day)))
                                     : no_deadline);
  }
}

}  // namespace

LeaderJobKind placement_job(Cluster& cluster) {
  // A plan takes effect only by compare-and-swap, and must not wait for the very nodes that it replaces.
  return {.name = "placement",
          .takes_over = false,
          .pause = std::chrono::milliseconds(200),
          .wanted =
              [](const ClusterState& /*state*/) {
                return LeaderJobKind::Wanted{{"plan", ""}};
              },
          .run = [&cluster](const std::string& /*id*/) { keep_placement_planned(cluster); }};
}

}  // namespace troupe
