#pragma once

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "actors/runtime/job.hpp"
#include "actors/runtime/tasks.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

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
};

/// Tasks that outlive their request (`wait_for_completion=false`), and the results of the latest ones. Thread-safe.
class BackgroundTasks {
 public:
  struct Outcome {
    TaskInfo task;
    std::chrono::nanoseconds running_time{};
    Result<Json> response;
  };

  static constexpr std::size_t max_running = 256;
  static constexpr std::size_t max_results = 1000;

  BackgroundTasks(Runtime& runtime, TaskList& tasks) : runtime_(runtime), tasks_(tasks) {}

  /// From a job. Returns the task's id once it is listed.
  std::uint64_t start(TaskSpec spec);
  /// From a job. Waits for the task, which keeps no outcome, and returns its response or throws its error.
  Json run(TaskSpec spec);
  /// Null while the task runs, or once it is forgotten. It is there before the task leaves the list.
  std::shared_ptr<const Outcome> outcome(std::uint64_t id) const;
  /// Cancels the tasks, and refuses new ones.
  void cancel_all();
  /// Blocks until no task runs.
  void wait();

 private:
  struct Run;

  /// Either callback may be empty. Without `ended`, the outcome is kept.
  void launch(TaskSpec spec, std::function<void(std::uint64_t)> listed, std::function<void(Result<Json>)> ended);
  void record(std::uint64_t id, const Result<Json>& response);

  Runtime& runtime_;
  TaskList& tasks_;
  mutable std::mutex mutex_;
  std::condition_variable ended_;
  std::map<const Run*, JobHandle> running_;
  bool stopping_ = false;
  std::deque<std::shared_ptr<const Outcome>> outcomes_;
};

}  // namespace troupe
