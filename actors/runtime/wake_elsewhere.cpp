#include "actors/runtime/wake_elsewhere.hpp"

#include <sched.h>
#include <unistd.h>

namespace troupe {
namespace {

/// Those of the main thread, which an operator may change at any time.
bool read_allowed_cores(cpu_set_t& cores) { return sched_getaffinity(getpid(), sizeof cores, &cores) == 0; }

}  // namespace

void WakeElsewhere::adopt_this_thread() { thread_ = gettid(); }

void WakeElsewhere::before_waking() {
  cpu_set_t cores;
  const int own = sched_getcpu();
  if (own < 0 || !read_allowed_cores(cores) || CPU_COUNT(&cores) < 2) return;
  CPU_CLR(own, &cores);
  if (sched_setaffinity(thread_, sizeof cores, &cores) == 0) confined_ = true;
}

void WakeElsewhere::after_waking() {
  cpu_set_t cores;
  if (confined_ && confined_.exchange(false) && read_allowed_cores(cores)) sched_setaffinity(0, sizeof cores, &cores);
}

}  // namespace troupe
