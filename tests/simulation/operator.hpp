#pragma once

#include <cstdint>
#include <string>

#include "tests/simulation/node.hpp"

namespace troupe::simulation {

/// Does to a cluster what the manual allows.
class Operator {
 public:
  explicit Operator(World& world) : world_(world) {}

  void create_indices(std::uint32_t count);
  /// One of: a node joins, a node is drained, a copy is moved.
  void plan_a_move();
  /// One of: replicas are added or removed, an index is closed, opened or created, a recovery is cancelled or retried.
  void meddle();
  /// Stops all nodes, rebuilds the store from their folders, and starts them.
  void rebuild_store();
  /// Ends the draining of nodes.
  void lift_filters();
  /// Gives up the data of a shard whose last whole copy is gone.
  void force_primary(const ShardId& shard);

 private:
  /// Through any node; it may fail.
  void request(Node::Change change);
  ShardId any_shard();

  World& world_;
  std::uint32_t created_ = 0;
};

}  // namespace troupe::simulation
