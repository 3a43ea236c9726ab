#pragma once

#include <deque>
#include <functional>

#include "base/mutex.hpp"

namespace troupe {

/// Suspends the calling job until the function that `arm` is given has been called, once, from any thread. The job
/// cannot be cancelled meanwhile.
void suspend_job(const std::function<void(std::function<void()> resume)>& arm);

/// A mutex for jobs: one that waits for it takes no thread, and its holder may wait. First come, first served.
class ABSL_LOCKABLE JobLock {
 public:
  void lock() ABSL_EXCLUSIVE_LOCK_FUNCTION() { await_turn(); }
  void unlock() ABSL_UNLOCK_FUNCTION() { hand_on(); }

 private:
  void await_turn();
  void hand_on();

  Mutex mutex_;
  bool held_ ABSL_GUARDED_BY(mutex_) = false;
  std::deque<std::function<void()>> waiting_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
