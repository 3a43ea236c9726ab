#pragma once

// Locks that clang's analysis follows. Mark what a lock guards with ABSL_GUARDED_BY, and a function that needs it held
// with ABSL_EXCLUSIVE_LOCKS_REQUIRED; a build with clang then refuses any other use.

#include <absl/base/thread_annotations.h>

#include <chrono>
#include <condition_variable>
#include <mutex>

namespace troupe {

/// Held for moments only, and never while a job waits. Under it, checkpoints do nothing.
class ABSL_LOCKABLE Mutex {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION();
  void unlock() ABSL_UNLOCK_FUNCTION();
  /// Whether the calling thread holds any.
  static bool any_held();

 private:
  std::mutex mutex_;
};

/// Holds a `Mutex` or a `JobLock` to the end of its scope.
template <class Lockable>
class ABSL_SCOPED_LOCKABLE Lock {
 public:
  explicit Lock(Lockable& lockable) ABSL_EXCLUSIVE_LOCK_FUNCTION(lockable) : lockable_(lockable) { lockable.lock(); }
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock() ABSL_UNLOCK_FUNCTION() { lockable_.unlock(); }

 private:
  Lockable& lockable_;
};

/// What a thread waits on; a job waits on a `Signal`. A wait may end for no reason, so it stands in a loop.
class Condition {
 public:
  void notify_all() { condition_.notify_all(); }
  void wait(Mutex& mutex) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) { condition_.wait(mutex); }
  /// Returns false once `deadline` has passed.
  bool wait_until(Mutex& mutex, std::chrono::steady_clock::time_point deadline) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex) {
    return condition_.wait_until(mutex, deadline) == std::cv_status::no_timeout;
  }

 private:
  std::condition_variable_any condition_;
};

}  // namespace troupe
