#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tests/simulation/ledger.hpp"
#include "tests/simulation/machine.hpp"
#include "tests/simulation/simulation.hpp"

namespace troupe::simulation {

/// The first check that fails ends a simulation with this.
struct Violation {
  std::string what;
};

/// The machines, etcd, and what has been promised.
class World {
 public:
  explicit World(const Scenario& scenario);
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World();

  bool breaks(Breach breach) const { return scenario.breach == breach; }
  void trace(const std::string& line) const;
  /// Throws unless `problem` is empty, or the shard has been destroyed.
  void require(const ShardId& shard, const std::string& problem);

  Machine& add_machine();
  void give_new_folder(Machine& machine);
  /// Null for a folder that is gone.
  Machine* machine_of(const std::string& id);
  void start(Machine& machine);
  void kill(Machine& machine);
  /// How long a message takes; none if it is lost.
  std::optional<Time> transit();

  // etcd.

  /// With the members.
  const ClusterStatePtr& store() const { return store_; }
  bool reaches_store(const Machine& machine) const {
    return time.now() >= std::max(store_away_until, machine.off_etcd_until);
  }
  /// `by_primary` says that it holds nothing but a primary's changes.
  void commit(ClusterState next, bool by_primary);
  void renew_lease(const Member& member);
  /// Gives the store another content, and no members.
  void replace_store(ClusterState content);
  /// The newest state that does not come from a restored backup.
  const ClusterState& truth() const { return *truth_; }
  void trust_store();

  // The promise that no acknowledged write is lost while one whole copy exists.

  bool has_whole_copy(const ShardId& shard, const Machine* but = nullptr);
  /// After the product has changed files or the in-sync set.
  void require_whole_copy(const ShardId& shard, std::string_view after);
  /// After a fault has.
  void note_harm(const ShardId& shard);

  const Scenario scenario;
  Timeline time;
  Outcome outcome;
  std::deque<Machine> machines;
  std::map<ShardId, Ledger> ledgers;

  /// How many sequence numbers each write stands for, so that a few can make a long recovery.
  std::int64_t stride = 1;
  Time slowest_disk = 2ms;
  double loss = 0;
  double lateness = 0;
  Time store_away_until{};
  /// Whether the store has been restored from a backup, and not rebuilt since.
  bool store_is_stale = false;

 private:
  void publish(ClusterState next);
  void expire_leases();
  void check_commit(const ClusterState& before, bool by_primary);
  const Files* files_of(const std::string& id, const ShardId& shard);
  bool has_hidden_damage(const ShardId& shard, const ShardPlacement& placement);

  ClusterStatePtr store_;
  ClusterStatePtr truth_;
  std::map<std::string, Time> leases_;
  std::map<std::string, Machine*> by_id_;
  std::uint32_t folders_ = 0;
  std::uint32_t processes_ = 0;
};

std::string describe(const ShardPlacement& shard);

}  // namespace troupe::simulation
