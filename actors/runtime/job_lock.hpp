#pragma once

#include <deque>
#include <functional>
#include <mutex>

namespace troupe {

/// Suspends the calling job until the function that `arm` is given has been called, once, from any thread. The job
/// cannot be cancelled meanwhile.
void suspend_job(const std::function<void(std::function<void()> resume)>& arm);

/// A mutex for jobs: one that waits for it takes no thread, and its holder may wait. First come, first served.
class JobLock {
 public:
  void lock();
  void unlock();

 private:
  std::mutex mutex_;
  bool held_ = false;
  std::deque<std::function<void()>> waiting_;
};

}  // namespace troupe
