#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state_follower.hpp"
#include "actors/cluster/stores/data_folder.hpp"
#include "actors/cluster/stores/metadata_store.hpp"
#include "actors/cluster/stores/seen_state.hpp"
#include "actors/net/shared_state.hpp"
#include "actors/runtime/job_group.hpp"
#include "actors/runtime/job_lock.hpp"

namespace troupe {

class Peers;

/// This node's part in its cluster, be that of one node or of many: it commits changes to the state, takes over those
/// of others, and keeps the followers in step. It takes a store that lacks a change that it has seen for one that is
/// away. Thread-safe.
class Cluster final : public ClusterView, private SharedState {
 public:
  using Change = std::function<void(ClusterState&)>;

  /// The references must outlive it.
  Cluster(Runtime& runtime, const LocalNode& self, const DataFolder& folder, MetadataStore& store, Peers& peers);

  /// Opens the node to its peers, becomes a member, and returns once it has a state. The followers prepare in their
  /// order and conclude in the reverse, so list them from the lowest layer up. Blocks.
  void join(std::vector<StateFollower*> followers);
  /// Later changes get a 503, and the followers hear no more. If it can, it commits once more, so that the folder is
  /// newer than any backup of the store so far. Blocks.
  void leave();

  // The rest is called from a job.

  /// Applies `change` to a copy of the newest state, one change at a time, and plans the placement anew. Once the
  /// result is durable and the followers have it, it is published; and once the other nodes that can be reached have
  /// it, returned. If `change` throws, nothing changes. It runs again if another node's change came first. It may wait,
  /// but not for another update.
  ///
  /// It is linearizable even if it changes nothing or throws: `change` sees a state that the store has confirmed since
  /// the call. A commit that fails may have taken effect, or may yet, but not once a later `change` has run here.
  ClusterStatePtr update(const Change& change);
  /// The same, without waiting for other nodes.
  ClusterStatePtr update_quietly(const Change& change);
  /// Returns once the other nodes that can be reached have this node's state.
  void spread_state() const;

  bool is_adrift() const override { return store_.is_away() || !state()->members.contains(self().id); }
  bool is_member() const override { return !store_.disk_hangs() && state()->members.contains(self().id); }

  /// Asks the store for what others have committed. These throw a 503 while it is away.
  ClusterStatePtr latest_state();
  void catch_up_to(std::uint64_t version) override;

 private:
  std::uint64_t version() const override { return state()->version; }
  void connection_changed() override { changes().notify(); }

  using Freshness = MetadataStore::Freshness;

  void take_first_state();
  void follow_store();
  /// Returns whether the folder has the state.
  bool follow_once();
  void commit_departure() ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);

  /// Reads the store, and publishes what is new.
  ClusterStatePtr refresh(Freshness freshness) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  /// Brings `newest_` up to the store's state, or throws a 503.
  void read_store(Freshness freshness) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  /// Follows a confirmed `read_store`. Returns false if another commit came first. Either way `newest_` is then newer.
  bool commit(ClusterState next, EntryChanges changes) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  void accept(ClusterStatePtr next) ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  ClusterStatePtr publish() ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
  void keep_in_folder() ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);

  void note_deletions(const ClusterState& before, ClusterState& next) const ABSL_EXCLUSIVE_LOCKS_REQUIRED(updating_);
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
  /// What the store holds, but for `unread_`, which could not be parsed.
  ClusterStatePtr stored_ ABSL_GUARDED_BY(updating_) = state();
  EntryChanges unread_ ABSL_GUARDED_BY(updating_);
  /// The newest state that this node has seen. It is `stored_`, unless that does not continue it.
  ClusterStatePtr newest_ ABSL_GUARDED_BY(updating_) = state();
  /// None in a cluster of one, whose store is in the folder.
  std::optional<SeenState> seen_ ABSL_GUARDED_BY(updating_);

  /// Who this node is in the lineage; 0 before its first commit.
  std::uint64_t writer_ ABSL_GUARDED_BY(updating_) = 0;
  /// Whether a commit has failed, and may yet take effect.
  bool in_doubt_ ABSL_GUARDED_BY(updating_) = false;

  /// The deleted indices whose folders may still be here: their names, by UUID.
  std::map<std::string, std::string> doomed_ ABSL_GUARDED_BY(updating_);
  /// The tombstones whose folders are gone.
  std::set<std::string> removed_ ABSL_GUARDED_BY(updating_);
};

}  // namespace troupe
