#pragma once

#include <functional>
#include <mutex>
#include <set>
#include <string>

#include "actors/cluster/stores/data_folder.hpp"
#include "actors/node/node.hpp"
#include "actors/runtime/job_lock.hpp"
#include "actors/shards/shards.hpp"

namespace troupe {

/// Holds a node's current state, commits changes to it, and keeps the node's shards in step with it. Thread-safe; all
/// but `current` and `restore` are called from a job.
class StateKeeper {
 public:
  /// The references must outlive it.
  StateKeeper(Node& node, const DataFolder& folder, MetadataStore& store, ShardHost& host)
      : node_(node), folder_(folder), store_(store), host_(host) {}

  ClusterStatePtr current() const;
  /// For a single node, once. Blocks.
  void restore();
  /// For a node of a cluster, once it is a member: takes its first state. That is planned for this process before any
  /// shard starts, so that none resumes the role of a forerunner.
  void join();
  /// For a node of a cluster: takes over what others have committed, unless it has `version` already.
  ClusterStatePtr refresh(std::uint64_t version = UINT64_MAX);
  /// See `Node::update`.
  ClusterStatePtr update(const std::function<void(ClusterState&)>& change);
  /// Commits and stops the shards. Later changes get a 503.
  void stop();

 private:
  void refresh_locked();
  void note_deletions(const ClusterState& before, ClusterState& next) const;
  /// Gives each open index shards that know its metadata, and then lets requests see it.
  ClusterStatePtr publish(const ClusterState& before, ClusterState next);
  /// Stops the shards that `after` lacks, and removes the files of its deleted indices.
  void retire(const ClusterState& before, const ClusterState& after);
  void remove_deleted(const ClusterState& state);

  Node& node_;
  const DataFolder& folder_;
  MetadataStore& store_;
  ShardHost& host_;

  /// Guards the store, and the four below.
  JobLock updating_;
  /// The tombstones whose folders are gone.
  std::set<std::string> removed_;
  /// Whether the store may hold a change whose commit failed, so that even an update that changes nothing must write.
  bool in_doubt_ = false;
  bool joined_ = false;
  bool stopped_ = false;

  mutable std::mutex mutex_;
  ClusterStatePtr state_ = std::make_shared<ClusterState>();
};

}  // namespace troupe
