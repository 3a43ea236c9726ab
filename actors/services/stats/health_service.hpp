#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state/index_resolver.hpp"

namespace troupe {

class Peers;
class ShardHost;

enum class CopyState { started, relocating, initializing, unassigned };

struct ShownCopy {
  bool is_active() const { return state == CopyState::started || state == CopyState::relocating; }

  CopyState state = CopyState::unassigned;
  bool primary = false;
  /// Empty while it is unassigned.
  std::string node;
  /// Where a relocating copy goes. Empty for one that is only dropped.
  std::string relocating_node;
  /// Whether it is unassigned, and its place is kept for a node that has left.
  bool delayed = false;
};

/// The copies of some shards, counted by their state.
struct Health {
  enum class Status { green, yellow, red };

  Status status() const;
  double active_percent() const;

  std::int64_t primaries = 0;
  std::int64_t active_primaries = 0;
  std::int64_t active = 0;
  std::int64_t initializing = 0;
  /// Those that move to another node, or are about to be dropped. They count as active too, as far as they are wanted.
  std::int64_t relocating = 0;
  std::int64_t unassigned = 0;
  /// Those of the unassigned whose places are kept for a node that has left.
  std::int64_t delayed = 0;
  /// The shards that take no writes, because the disk of a copy is at its flood stage.
  std::int64_t flooded = 0;
};

/// What to wait for. By default any health will do.
struct HealthWishes {
  bool are_met(const Health& health, std::int64_t nodes) const;

  Health::Status worst = Health::Status::red;
  std::int64_t least_nodes = 0;
  std::int64_t most_nodes = INT64_MAX;
  std::int64_t least_active = 0;
  bool no_relocating = false;
  bool no_initializing = false;
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);
};

struct HealthReport {
  std::vector<IndexEntry> indices;
  Health health;
  /// Whether a name stands for no index.
  bool missing = false;
  bool timed_out = false;
};

/// Where the copies of shards are, and in what state. Thread-safe.
class HealthService {
 public:
  HealthService(const ClusterView& cluster, const Peers& peers, const ShardHost& host)
      : cluster_(cluster), peers_(peers), host_(host) {}

  /// The primary first. One that keeps failing is unassigned, the target of a move shows only once it has started, and
  /// those of a closed index count as started. `index` is of `state`, or older.
  std::vector<ShownCopy> copies(const ClusterState& state, const IndexEntry& index, std::uint32_t shard) const;
  Health of_shard(const IndexEntry& index, std::uint32_t shard) const;
  Health of(std::span<const IndexEntry> indices) const;
  /// The same, and moves that the leader has yet to start count as relocating. So a node that is to be emptied is empty
  /// once nothing relocates.
  Health with_due_moves(const ClusterStatePtr& state, std::span<const IndexEntry> indices) const;

  /// The ids of the nodes whose disks are at the flood stage.
  std::set<std::string> flooded_nodes(const ClusterState& state) const;

  /// Whether this node is a member that does not stop, and has opened the copies that others count on.
  bool is_ready() const;

  /// From a job: returns once the indices exist and their health meets the wishes, or at the timeout.
  HealthReport await(std::string_view expression, const IndicesOptions& options, const HealthWishes& wishes) const;

 private:
  /// The name of the index, for each move that is due.
  std::multiset<std::string> indices_to_move(const ClusterStatePtr& state) const;
  CopyState own_state(const IndexMetadata& index, std::uint32_t shard) const;
  ShownCopy show(const IndexMetadata& index, std::uint32_t shard, const ShardPlacement& placement,
                 const ShardCopy& copy) const;
  void count(const ClusterState& state, const IndexEntry& index, std::uint32_t shard,
             const std::set<std::string>& flooded, Health& health) const;

  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardHost& host_;

  /// Once `is_ready` has found all copies open, one that opens later takes the node out of service no more.
  mutable std::atomic<bool> has_opened_ = false;

  /// Finding them takes time in proportion to the whole cluster, and health is asked for often.
  mutable Mutex mutex_;
  mutable std::weak_ptr<const ClusterState> searched_ ABSL_GUARDED_BY(mutex_);
  mutable std::multiset<std::string> due_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
