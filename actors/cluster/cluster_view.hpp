#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/local_node.hpp"
#include "actors/runtime/signal.hpp"
#include "actors/runtime/tasks.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// The cluster as this node knows it, for those who only read it. Thread-safe.
class ClusterView {
 public:
  const LocalNode& self() const { return self_; }
  ClusterStatePtr state() const {
    const Lock lock(mutex_);
    return state_;
  }

  /// Whether this node does what one node must do for all. Two may believe so for the few seconds in which one of them
  /// loses its lease.
  bool leads() const { return state()->leader() == self_.id; }
  /// Whether it is out of touch with the store, so that its state may be old.
  virtual bool is_adrift() const { return false; }
  /// As far as it knows. It may not hear that it has left while its disk hangs, but then it is none.
  virtual bool is_member() const { return true; }
  /// The members, and this node even while it has lost its lease.
  Members live_nodes() const;
  /// The ids of those that a filter such as "_local", "node-*", "data:true" or "zone:a" selects; "" selects all.
  std::vector<std::string> select_nodes(std::string_view filter = {}) const;

  /// Notified of each new state, of each connection that is made or lost, and when a copy on this node opens or fails.
  Signal& changes() const { return changes_; }
  /// The changes of the state that this node has yet to commit. One has a status once it is its turn.
  TaskList& pending_changes() const { return pending_changes_; }

 protected:
  explicit ClusterView(const LocalNode& self) : self_(self) {}
  ~ClusterView() = default;

  void show(ClusterStatePtr state);

 private:
  const LocalNode& self_;
  mutable Mutex mutex_;
  ClusterStatePtr state_ ABSL_GUARDED_BY(mutex_) = std::make_shared<ClusterState>();
  mutable Signal changes_;
  mutable TaskList pending_changes_;
};

}  // namespace troupe
