#pragma once

#include <functional>
#include <string>

#include "actors/cluster/cluster.hpp"
#include "actors/runtime/job_group.hpp"

namespace troupe {

/// What the copies on one node share. Thread-safe.
class Replication {
 public:
  Replication(Runtime& runtime, Cluster& cluster, Peers& peers) : cluster(cluster), peers(peers), jobs_(runtime) {}

  /// Runs `attempt` in a job of its own, and again after each failure, until it returns or the node leaves. `purpose`
  /// is for the log.
  void keep_trying(std::string purpose, std::function<void()> attempt);
  /// Does not wait. A damaged copy leaves the in-sync set, which has it rebuilt; if it was the primary, a replica takes
  /// over.
  void give_up_own_copy(const IndexMetadataPtr& index, std::uint32_t shard, std::int64_t term);

  /// Cancels the jobs, and blocks until they have ended.
  void leave() { jobs_.stop(); }
  bool leaving() const { return jobs_.closed(); }

  Cluster& cluster;
  Peers& peers;

 private:
  JobGroup jobs_;
};

}  // namespace troupe
