#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "actors/runtime/job.hpp"
#include "actors/runtime/signal.hpp"
#include "base/json.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// A running job, as `_tasks` shows it.
struct TaskInfo {
  std::uint64_t id = 0;
  /// Such as "indices:data/read/search".
  std::string action;
  std::string description;
  bool cancellable = false;
  bool cancelled = false;
  std::int64_t start_millis = 0;
  /// When this was read.
  std::chrono::nanoseconds running_time{};
  /// The request's X-Opaque-Id header.
  std::string opaque_id;
  /// Progress, for those that report any.
  Json status;
  TROUPE_FIELDS(id, action, description, cancellable, cancelled, start_millis, running_time, opaque_id, status)
};

/// The tasks that run on this node. Thread-safe.
class TaskList {
 public:
  /// Lists the calling job for as long as it exists.
  class Entry {
   public:
    /// `describe` is only called when somebody asks, from any thread, while the entry exists.
    Entry(TaskList& list, std::string action, bool cancellable, std::function<std::string()> describe = {},
          std::string opaque_id = {});
    Entry(const Entry&) = delete;
    Entry& operator=(const Entry&) = delete;
    ~Entry();

    std::uint64_t id() const { return id_; }
    void set_status(Json status);

   private:
    TaskList& list_;
    std::uint64_t id_;
  };

  /// In the order of their ids.
  std::vector<TaskInfo> list() const;
  std::optional<TaskInfo> find(std::uint64_t id) const;
  /// Returns whether there is such a task, and it is cancellable.
  bool cancel(std::uint64_t id, const std::string& reason);
  /// From a job: returns true once the task is not listed, or false at the deadline.
  bool await_end(std::uint64_t id, Deadline deadline);

 private:
  struct Running {
    TaskInfo read() const;

    TaskInfo info;
    std::chrono::steady_clock::time_point start;
    std::function<std::string()> describe;
    JobHandle job;
    bool awaited = false;
  };

  mutable Mutex mutex_;
  std::map<std::uint64_t, Running> running_ ABSL_GUARDED_BY(mutex_);
  std::uint64_t last_id_ ABSL_GUARDED_BY(mutex_) = 0;
  /// Only of tasks that somebody waits for.
  Signal ended_;
};

}  // namespace troupe
