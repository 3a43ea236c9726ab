#pragma once

#include <string>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/cluster/stores/metadata_log.hpp"

namespace troupe {

/// The newest state that a node of a cluster has seen, as its folder keeps it. By it the node knows a store that has
/// lost changes, and from it such a store is rebuilt. Its calls block, and come one at a time.
class SeenState {
 public:
  explicit SeenState(MetadataLog log);

  /// Of version 0 if there is none. It need have no members, and nothing derived.
  const ClusterStatePtr& state() const { return kept_; }
  /// Makes `state` durable. If the disk takes no write, that is logged, and a later call makes up for it.
  void keep(ClusterStatePtr state);
  void close() { log_.close(); }

 private:
  MetadataLog log_;
  ClusterStatePtr kept_;
  bool failing_ = false;
};

/// What `node` commits to a store that it `must_refute`.
EntryChanges refutation(const ClusterState& seen, const std::string& node);
/// Why nothing is served from a store that `is_refuted`, and what to do.
std::string refuted_store_reason(const ClusterState& store);
/// Why a node that has seen `seen` does not follow a store that does not continue it, and what to do.
std::string stale_store_reason(const ClusterState& store, const ClusterState& seen);

}  // namespace troupe
