#pragma once

#include "actors/shards/procedures.hpp"
#include "actors/shards/shard_host.hpp"

namespace troupe {

/// Serves what a primary and its replicas ask of each other's copies.
class ReplicaServer {
 public:
  ReplicaServer(const ShardHost& host, Peers& peers);

 private:
  Done append(const AppendCall& call) const;

  const ShardHost& host_;
};

}  // namespace troupe
