#pragma once

#include <future>

#include "actors/cluster/state_keeper.hpp"
#include "actors/cluster/stores/etcd_store.hpp"

namespace troupe {

/// Waits a while for etcd, and makes sure that it holds this folder's cluster: it founds one if etcd is empty, from the
/// folder's own indices if it has any. Throws if the two belong to different clusters. Blocks.
void find_or_found_cluster(EtcdStore& store, const DataFolder& folder);

/// A node's part in a cluster: it holds a lease, follows the state in etcd, and, while it leads, plans the placement.
class Membership {
 public:
  /// Joins, and returns once the node has the state. Blocks.
  Membership(Node& node, EtcdStore& store, StateKeeper& keeper);
  Membership(const Membership&) = delete;
  Membership& operator=(const Membership&) = delete;
  /// Leaves. Blocks.
  ~Membership();

 private:
  void follow();

  Node& node_;
  EtcdStore& store_;
  StateKeeper& keeper_;
  JobHandle following_;
  std::promise<void> followed_;
};

/// From a job: returns once the other nodes that can be reached have this node's state.
void spread_state(const Node& node);

}  // namespace troupe
