#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "actors/node/node.hpp"
#include "actors/runtime/job_lock.hpp"

namespace troupe {

/// What the copies on one node of a cluster share. Thread-safe.
class Replication {
 public:
  explicit Replication(Node& node) : node(node) {}

  /// Runs `attempt` in a job of its own, and again after each failure, until it returns or the node leaves. `purpose`
  /// is for the log.
  void keep_trying(std::string purpose, std::function<void()> attempt);
  /// Cancels those jobs, and blocks until they have ended.
  void leave();
  bool leaving() const { return leaving_; }

  Node& node;
  /// Held while a copy's files are fetched, so that recoveries do not crowd out the node's other work.
  JobLock fetching;

 private:
  std::atomic<bool> leaving_ = false;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::map<std::uint64_t, JobHandle> jobs_;
  std::uint64_t last_job_ = 0;
};

/// Answers what primaries and replicas ask of this node's copies.
void serve_replicas(Replication& replication);

}  // namespace troupe
