#include "actors/runtime/signal.hpp"

#include <absl/cleanup/cleanup.h>

#include "actors/runtime/job_actor.hpp"

namespace troupe {

void Signal::notify() {
  const Lock lock(mutex_);
  ++count_;
  for (const auto& [job, wake] : waiting_) wake();
  waiting_.clear();
}

bool Signal::wait_until(const std::function<bool()>& holds, Deadline deadline) {
  for (;;) {
    // Read first, so that a change during `holds` is not slept through.
    const std::uint64_t seen = count_;
    if (holds()) return true;
    if (!wait_past(seen, deadline)) return false;
  }
}

bool Signal::wait_past(std::uint64_t seen, Deadline deadline) {
  Job& job = Job::current();
  if (job.clock().now() >= deadline) return false;
  {
    const Lock lock(mutex_);
    if (count_ != seen) return true;
    waiting_[&job] = job.begin_pause(deadline);
  }
  const absl::Cleanup leave = [&] {
    const Lock lock(mutex_);
    waiting_.erase(&job);
  };
  job.wait_for(1);
  return count_ != seen;
}

}  // namespace troupe
