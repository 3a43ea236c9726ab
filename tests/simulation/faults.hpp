#pragma once

#include <vector>

#include "tests/simulation/operator.hpp"

namespace troupe::simulation {

/// Strikes at random, without waiting for the cluster to get over the last fault.
class Faults {
 public:
  /// Each seed has its own choice among the kinds, so that rare pairs of them meet often.
  Faults(World& world, Operator& admin);

  /// Until then, with about this pause between faults. None lasts beyond the end.
  void run_until(Time end, Time pause);

 private:
  using Fault = void (Faults::*)(Machine&);

  Time some_time_later();
  void restart_later(Machine& machine);
  void overtake_until(Time end);
  bool may_destroy(Machine& machine, const ShardId& shard);

  void kill(Machine& machine);
  void cut_power(Machine& machine);
  void cut_all_power(Machine& machine);
  void freeze(Machine& machine);
  void mute(Machine& machine);
  void cut_off_etcd(Machine& machine);
  void spoil_network(Machine& machine);
  void stop_etcd(Machine& machine);
  void restore_etcd(Machine& machine);
  void damage(Machine& machine);
  void fill_disk(Machine& machine);
  void hang_disk(Machine& machine);
  void wipe(Machine& machine);
  void move(Machine& /*machine*/) { admin_.plan_a_move(); }
  void meddle(Machine& /*machine*/) { admin_.meddle(); }

  World& world_;
  Operator& admin_;
  std::vector<Fault> kinds_;
  Time end_{};
  /// Whether faults may take a shard's last whole copy.
  bool merciless_;
  std::vector<ClusterStatePtr> backups_;
};

}  // namespace troupe::simulation
