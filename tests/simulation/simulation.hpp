#pragma once

// A whole cluster from a seed. The planner, the allocator, the edits of a placement, the state machines of each copy,
// the check of a store's lineage and its rebuilding are the product's. Disks, network, etcd and clients are models.

#include <cstdint>
#include <string>

namespace troupe::simulation {

/// A rule of the cluster that the simulated world breaks on the code's behalf, to show that the checks notice.
enum class Breach {
  none,
  /// Rule 1.
  appointing_demotes,
  /// Rule 2.
  files_go_when_a_move_begins,
  /// Rule 3.
  checksums_are_not_verified,
  /// Rule 4.
  noops_prove_nothing,
  /// Rule 5.
  any_store_is_followed,
};

struct Scenario {
  std::uint64_t seed = 0;
  /// 0 for a few, as the seed has it.
  std::uint32_t nodes = 0;
  std::uint32_t indices = 0;
  Breach breach = Breach::none;
  /// Prints the faults, and each change of a placement.
  bool traced = false;
};

struct Outcome {
  /// The first check that failed; empty if none did.
  std::string violation;
  std::uint64_t fingerprint = 0;
  std::uint64_t steps = 0;
  std::uint64_t faults = 0;
  std::uint64_t acknowledged = 0;
  std::uint64_t searches = 0;
  std::uint64_t shards = 0;
  /// Those whose last whole copy a fault has destroyed. An operator's command must turn them green.
  std::uint64_t shards_destroyed = 0;
};

/// Runs a cluster through overlapping faults and then lets it heal, all in this thread. The scenario decides
/// everything.
Outcome simulate(const Scenario& scenario);

}  // namespace troupe::simulation
