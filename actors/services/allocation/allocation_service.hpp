#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/services/allocation/explanation.hpp"
#include "actors/services/allocation/reroute.hpp"
#include "actors/shards/recovery_progress.hpp"

namespace troupe {

class Cluster;
class Peers;

/// Which copy to explain. Nodes are given as for `ClusterView::select_nodes`, here and in commands.
struct CopyChoice {
  std::string index;
  std::int32_t shard = 0;
  bool primary = false;
  std::optional<std::string> node;
};

struct Reroute {
  std::vector<RerouteCommand> commands;
  bool retry_failed = false;
  bool dry_run = false;
  /// Whether a command that is refused is only skipped. Otherwise it is a 400, and nothing changes.
  bool explain = false;
};

struct Rerouted {
  ClusterStatePtr state;
  /// By command.
  std::vector<std::vector<Verdict>> verdicts;
};

struct ShardStores {
  /// The shards that were asked for.
  std::vector<ShardAddress> shards;
  std::vector<NodeReply<std::vector<ShardStore>>> by_node;
};

struct CopyRecovery {
  std::string node;
  RecoveryProgress progress;
};

/// Shows an operator where the copies of shards are and why, and changes that on command. For jobs.
class AllocationService {
 public:
  AllocationService(const DataFolder& data, Cluster& cluster, Peers& peers, const ShardHost& host,
                    const HealthService& health);

  /// Without a choice, an unassigned copy: a primary if there is one.
  AllocationExplanation explain(const std::optional<CopyChoice>& choice) const;
  /// All commands take effect in one change of the state.
  Rerouted reroute(const Reroute& request);
  /// Of the shards whose health is one of `statuses`.
  ShardStores stores(std::span<const IndexEntry> indices, std::span<const Health::Status> statuses) const;
  /// By index and shard, the primary's first. Nodes that do not answer are left out.
  std::vector<CopyRecovery> recoveries(std::span<const IndexEntry> indices, bool active_only) const;

 private:
  void choose_unassigned(AllocationExplanation& explanation) const;
  void choose_copy(AllocationExplanation& explanation, const CopyChoice& choice) const;
  /// Why the node of `allocate_stale_primary` has no files that could be the shard; none if it has.
  std::optional<Verdict> lack_of_files(const RerouteCommand& command) const;
  std::vector<ShardStore> own_stores(const std::vector<ShardAddress>& shards) const;

  const DataFolder& data_;
  Cluster& cluster_;
  const Peers& peers_;
  const HealthService& health_;
};

}  // namespace troupe
