#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state_follower.hpp"
#include "actors/cluster/stores/data_folder.hpp"
#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/net/shared_state.hpp"
#include "actors/runtime/job_group.hpp"
#include "actors/runtime/job_lock.hpp"

namespace troupe {

class Peers;

/// This node's part in its cluster, be that of one node or of many: it commits changes to the state, takes over those
/// of others, and keeps the followers in step. Thread-safe.
class Cluster final : public ClusterView, private SharedState {
 public:
  using Change = std::function<void(ClusterState&)>;

  /// The references must outlive it.
  Cluster(Runtime& runtime, const LocalNode& self, const DataFolder& folder, MetadataStore& store, Peers& peers);

  /// Opens the node to its peers, becomes a member, and returns once it has a state. The followers prepare in their
  /// order and conclude in the reverse, so list them from the lowest layer up. Blocks.
  void join(std::vector<StateFollower*> followers);
  /// Later changes get a 503, and the followers hear no more. Blocks.
  void leave();

  // The rest is called from a job.

  /// Applies `change` to a copy of the newest state, one change at a time, and plans the placement anew. Once the
  /// result is durable and the followers have it, it is published; and once the other nodes that can be reached have
  /// it, returned. If `change` throws, nothing changes. It runs again if another node's change came first. It may wait,
  /// but not for another update.
  ClusterStatePtr update(const Change& change);
  /// The same, without waiting for other nodes.
  ClusterStatePtr update_quietly(const Change& change);
  /// Returns once the other nodes that can be reached have this node's state.
  void spread_state() const;

  /// Asks the store for what others have committed. These throw a 503 while it is away.
  ClusterStatePtr latest_state();
  void catch_up_to(std::uint64_t version) override;

 private:
  std::uint64_t version() const override { return state()->version; }
  void connection_changed() override { changes().notify(); }

  void take_first_state();
  void follow_store();
  void refresh() ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  void note_deletions(const ClusterState& before, ClusterState& next) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  ClusterStatePtr publish(const ClusterState& before, ClusterState next) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  void remove_deleted(const ClusterState& state) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);

  Runtime& runtime_;
  const DataFolder& folder_;
  MetadataStore& store_;
  Peers& peers_;
  std::vector<StateFollower*> followers_;
  JobGroup following_;

  /// Held while the store is read or written.
  JobLock updating_;
  enum class Stage { joining, member, left } stage_ ABSL_GUARDED_BY(updating_) = Stage::joining;
  /// The tombstones whose folders are gone.
  std::set<std::string> removed_ ABSL_GUARDED_BY(updating_);
  /// Whether the store may hold a change whose commit failed, so that even an update that changes nothing must write.
  bool in_doubt_ ABSL_GUARDED_BY(updating_) = false;
};

}  // namespace troupe
