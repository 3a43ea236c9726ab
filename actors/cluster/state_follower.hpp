#pragma once

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// A part of the node that keeps itself in step with the cluster's state. Both calls come from a job, one state at a
/// time. They may wait, but not for a change of the state.
class StateFollower {
 public:
  /// Before any request sees `next`.
  virtual void prepare(const ClusterState& /*before*/, const ClusterState& /*next*/) {}
  /// Once new requests see `after`.
  virtual void conclude(const ClusterState& /*before*/, const ClusterState& /*after*/) {}

 protected:
  ~StateFollower() = default;
};

}  // namespace troupe
