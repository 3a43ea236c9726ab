#pragma once

#include <sys/types.h>

#include <atomic>

namespace troupe {

/// Lets a thread be woken on another core than its waker's, so that the two work at once.
///
/// Linux takes a waker for one that is about to sleep, and in a virtual machine it does not count a halted core as
/// idle. So it often puts the woken thread on the waker's core, where they take turns for milliseconds. To tie threads
/// to cores instead would make every request pay for waking a core.
class WakeElsewhere {
 public:
  /// From the thread itself, before it first sleeps.
  void adopt_this_thread();
  /// From the waker, just before it wakes the thread.
  void before_waking();
  /// From the thread, once it is awake: it may run on any of the process's cores again.
  void after_waking();

 private:
  std::atomic<pid_t> thread_ = 0;
  std::atomic<bool> confined_ = false;
};

}  // namespace troupe
