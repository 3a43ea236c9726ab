#include "actors/runtime/job_group.hpp"

#include <utility>

namespace troupe {

std::optional<JobHandle> JobGroup::start(std::function<void()> body, std::function<void(std::optional<Error>)> done) {
  const Lock lock(mutex_);
  if (closed_) return std::nullopt;
  const std::uint64_t number = ++started_;
  auto end = [this, number, done = std::move(done)](std::optional<Error> error) mutable {
    // What `done` holds goes before `stop` returns.
    if (done) std::exchange(done, nullptr)(std::move(error));
    const Lock ending(mutex_);
    jobs_.erase(number);
    ended_.notify_all();
  };
  return jobs_[number] = start_job(runtime_, std::move(body), std::move(end));
}

std::size_t JobGroup::size() const {
  const Lock lock(mutex_);
  return jobs_.size();
}

bool JobGroup::closed() const {
  const Lock lock(mutex_);
  return closed_;
}

void JobGroup::close() {
  const Lock lock(mutex_);
  closed_ = true;
  for (const auto& [number, job] : jobs_) job.cancel(shutting_down);
}

void JobGroup::stop() {
  close();
  const Lock lock(mutex_);
  while (!jobs_.empty()) ended_.wait(mutex_);
}

}  // namespace troupe
