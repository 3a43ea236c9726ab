#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <map>

#include "actors/runtime/job.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// Tells the jobs that wait on it that something has changed. Whoever changes that calls `notify` afterwards. A job
/// that waits takes no thread and no time, and can be cancelled where it is `Cancellable`. Thread-safe.
class Signal {
 public:
  void notify();

  /// From a job: returns true once `holds` does, or false at the deadline. `holds` may throw, and may wait.
  bool wait_until(const std::function<bool()>& holds, Deadline deadline = no_deadline);

  /// How often it has been notified.
  std::uint64_t count() const { return count_; }
  /// From a job: returns true once `count` is past `seen`, or false at the deadline.
  bool wait_past(std::uint64_t seen, Deadline deadline = no_deadline);

 private:
  Mutex mutex_;
  /// It only changes under the lock.
  std::atomic<std::uint64_t> count_ = 0;
  /// What wakes each job.
  std::map<const void*, std::function<void()>> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
