#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "actors/runtime/job_group.hpp"
#include "actors/runtime/tasks.hpp"
#include "actors/runtime/throttle.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// What to run as a task. `body` returns the response.
struct TaskSpec {
  /// Such as "indices:data/write/reindex".
  std::string action;
  std::string description;
  /// Whether `_tasks` may cancel it. The body still says where, with `this_job::Cancellable`.
  bool cancellable = false;
  std::string opaque_id;
  std::function<Json(TaskList::Entry&)> body;
  /// Null unless it can be rethrottled.
  std::shared_ptr<Throttle> throttle{};
};

/// Tasks that outlive their request (`wait_for_completion=false`), and the results of the latest ones. Thread-safe.
class BackgroundTasks {
 public:
  struct Outcome {
    TaskInfo task;

    Result<Json> response;
  };

  static constexpr std::size_t max_running = 256;
  static constexpr std::size_t max_results = 1000;

  BackgroundTasks(Runtime& runtime, TaskList& tasks) : tasks_(tasks), jobs_(runtime) {}

  /// From a job. Returns the task's id once it is listed.
  std::uint64_t start(TaskSpec spec);
  /// From a job. Waits for the task, which keeps no outcome, and returns its response or throws its error.
  Json run(TaskSpec spec);
  /// Null while the task runs, or once it is forgotten. It is there before the task leaves the list.
  std::shared_ptr<const Outcome> outcome(std::uint64_t id) const;
  /// Null unless that task runs, and has one.
  std::shared_ptr<Throttle> throttle(std::uint64_t id) const;
  /// Cancels the tasks, and refuses new ones.
  void close() { jobs_.close(); }
  /// The same, and blocks until none runs.
  void stop() { jobs_.stop(); }

 private:
  struct Run;

  /// Either callback may be empty. Without `ended`, the outcome is kept.
  void launch(TaskSpec spec, std::function<void(std::uint64_t)> listed, std::function<void(Result<Json>)> ended);
  /// Null forgets it.
  void note_throttle(std::uint64_t id, std::shared_ptr<Throttle> throttle);
  void record(std::uint64_t id, const Result<Json>& response);

  TaskList& tasks_;
  JobGroup jobs_;
  mutable Mutex mutex_;
  std::deque<std::shared_ptr<const Outcome>> outcomes_ ABSL_GUARDED_BY(mutex_);
  std::map<std::uint64_t, std::shared_ptr<Throttle>> throttles_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
