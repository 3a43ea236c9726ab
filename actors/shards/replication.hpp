#pragma once

#include <atomic>
#include <functional>
#include <optional>
#include <vector>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/state/shard_change.hpp"
#include "actors/runtime/job_group.hpp"
#include "actors/shards/readers/shard_address.hpp"

namespace troupe {

/// What the copies on one node share: their jobs, their way to the store, and their turns at fetching files.
/// Thread-safe.
class Replication {
 public:
  using Ended = std::function<void(std::optional<Error>)>;

  Replication(Runtime& runtime, Cluster& cluster, Peers& peers) : cluster(cluster), peers(peers), jobs_(runtime) {}

  /// Runs `body` as a cancellable job. `ended` is called once, from any thread.
  JobHandle start(std::function<void()> body, const Ended& ended);
  /// As `PlacementStore::change`. The changes of all shards that gather during one commit share the next.
  void change(ShardAddress shard, std::vector<ShardChange> changes, Ended ended);
  /// From a job: runs `fetch` when no other does, so that recoveries do not crowd out the node's other work.
  void in_turn(const std::function<void()>& fetch);

  /// Cancels the jobs, and blocks until they have ended.
  void stop() { jobs_.stop(); }

  Cluster& cluster;
  Peers& peers;

 private:
  struct Request {
    ShardAddress shard;
    std::vector<ShardChange> changes;
    Ended ended;
    std::optional<Error> refusal;
  };

  void commit_next();
  static void apply(std::vector<Request>& requests, ClusterState& next);

  JobGroup jobs_;
  Mutex mutex_;
  std::vector<Request> waiting_ ABSL_GUARDED_BY(mutex_);
  bool committing_ ABSL_GUARDED_BY(mutex_) = false;
  std::atomic<bool> fetching_ = false;
  Signal fetch_ended_;
};

}  // namespace troupe
