#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <utility>

#include "actors/cluster/cluster.hpp"
#include "actors/cluster/procedures.hpp"
#include "actors/runtime/job_group.hpp"
#include "actors/runtime/signal.hpp"
#include "actors/runtime/tasks.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// One kind of work that only the leader does.
struct LeaderJobKind {
  /// Revisions by id. A job whose revision changes is cancelled, and a new one follows it.
  using Wanted = std::map<std::string, std::string>;

  std::string name;
  /// Under which `_tasks` lists the jobs, with their ids as descriptions; empty to list none.
  std::string action;
  /// Whether a job waits until every other member has stopped running it, and until this node has all that they saved.
  bool takes_over = true;
  /// Before a job that has ended, and is still wanted, runs again.
  std::chrono::milliseconds pause{1000};
  /// Called with each new state, so it must be quick. It must not wait or throw.
  std::function<Wanted(const ClusterState&)> wanted;
  /// The job; it is cancellable. A deposed leader's may go on for a moment, so it must confirm the lead before it does
  /// what a compare-and-swap does not guard.
  std::function<void(const std::string& id)> run;
};

/// Runs, while this node leads, the jobs that the state asks for. Two of one id never overlap here. Thread-safe.
class LeaderJobs final : public StateFollower {
 public:
  LeaderJobs(Runtime& runtime, Cluster& cluster, Peers& peers, TaskList& tasks);

  /// While the node is put together.
  void add(LeaderJobKind kind);
  /// From a job, after a change of what is wanted: returns once the leader has stopped and started its jobs to match,
  /// or has failed to say so.
  void settle() const;
  /// Cancels the jobs, and starts no more.
  void close() { jobs_.close(); }
  /// The same, and blocks until they have ended.
  void stop() { jobs_.stop(); }

  void conclude(const ClusterState& before, const ClusterState& after) override;

 private:
  /// The kind's name, and the id.
  using Key = std::pair<std::string, std::string>;

  struct Running {
    enum class Stage { starting, listed, cancelled };

    std::string revision;
    Stage stage = Stage::starting;
    JobHandle job;
    /// Why its forerunner failed, so that the log says it once.
    std::string trouble;
  };

  /// Cancels the jobs that are no longer wanted, and starts those that are missing. `again` has just ended by itself.
  void reconcile(const Key* again = nullptr) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void run(const Key& key, bool again);
  void note_end(const Key& key, const std::optional<Error>& error);
  void take_over(const Key& key) const;
  void hand_over(const LeaderJobName& job);
  void await_settled();

  Cluster& cluster_;
  Peers& peers_;
  TaskList& tasks_;
  std::map<std::string, LeaderJobKind> kinds_;
  JobGroup jobs_;

  Mutex mutex_;
  std::map<Key, Running> running_ ABSL_GUARDED_BY(mutex_);
  /// A job has been listed, or has ended.
  Signal progress_;
};

}  // namespace troupe
