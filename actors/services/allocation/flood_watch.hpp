#pragma once

#include "actors/cluster/cluster.hpp"

namespace troupe {

/// Gives the node's disk its flood stage, and makes known when the disk reaches and leaves that: in the log, to those
/// who wait for health, and to the primaries on other nodes.
class FloodWatch final : public StateFollower {
 public:
  FloodWatch(Runtime& runtime, const DataFolder& data, Cluster& cluster);

  void prepare(const ClusterState& before, const ClusterState& next) override;
  /// Once the node has joined its cluster.
  void start();
  /// Blocks.
  void stop() { watching_.stop(); }

 private:
  void keep_watching();
  void publish(bool flooded);

  const DataFolder& data_;
  Cluster& cluster_;
  Signal turned_;
  JobGroup watching_;
};

}  // namespace troupe
