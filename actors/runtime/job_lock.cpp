#include "actors/runtime/job_lock.hpp"

#include <caf/send.hpp>

#include "actors/runtime/job_actor.hpp"

namespace troupe {

void suspend_job(const std::function<void(std::function<void()> resume)>& arm) {
  Job& job = Job::current();
  const this_job::Cancellable not_now(false);
  arm([waiting = JobActor(&job)] { caf::anon_send(waiting, WakeAtom::value); });
  job.wait_for(1);
}

void JobLock::await_turn() {
  suspend_job([this](std::function<void()> resume) {
    const Lock guard(mutex_);
    if (!std::exchange(held_, true)) return resume();
    waiting_.push_back(std::move(resume));
  });
}

void JobLock::hand_on() {
  const Lock guard(mutex_);
  held_ = !waiting_.empty();
  if (!held_) return;
  waiting_.front()();
  waiting_.pop_front();
}

}  // namespace troupe
