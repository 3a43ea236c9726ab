#pragma once

// Checkpoints say how much of a source a transform has seen: {"index UUID": [each shard's last sequence number]}.

#include "actors/cluster/cluster_view.hpp"

namespace troupe {

class Peers;
class ShardHost;

/// Reads checkpoints from the copies on every node.
class CheckpointReader {
 public:
  CheckpointReader(const ClusterView& cluster, Peers& peers, const ShardHost& host);

  /// From a job. The last writes that are both searchable and durable on every in-sync copy: a search may read any of
  /// them, and a number that a crash or a new primary takes back is given again. Throws a 503 if a copy does not
  /// answer.
  Json read(const std::vector<IndexEntry>& indices) const;

 private:
  const Peers& peers_;
};
/// Whether a shard is at an earlier write in `to` than in `from`.
bool goes_back(const Json& from, const Json& to);
/// A query for at least the documents that were written between two checkpoints; null if none was.
Json changes_query(const ClusterState& state, const Json& from, const Json& to);
/// The number of writes between two checkpoints, by index name. `from` may be null.
Json writes_between(const ClusterState& state, const Json& from, const Json& to);

}  // namespace troupe
