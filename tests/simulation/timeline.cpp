#include "tests/simulation/timeline.hpp"

#include <algorithm>
#include <utility>

namespace troupe::simulation {

void Timeline::in(std::shared_ptr<const Process> process, Time delay, Step step) {
  events_.push_back({now_ + delay, ++scheduled_, std::move(process), std::move(step)});
  std::push_heap(events_.begin(), events_.end(), is_later);
}

void Timeline::run_for(Time duration) {
  const Time end = now_ + duration;
  while (!events_.empty() && events_.front().due <= end) {
    std::pop_heap(events_.begin(), events_.end(), is_later);
    Event event = std::move(events_.back());
    events_.pop_back();
    now_ = event.due;
    if (event.process && !event.process->alive) continue;
    if (event.process && event.process->frozen_until > now_) {
      const Time rest = event.process->frozen_until - now_;
      in(std::move(event.process), rest, std::move(event.step));
      continue;
    }
    fingerprint_ = fingerprint_ * 1'000'003 + event.number + static_cast<std::uint64_t>(now_.count());
    event.step();
  }
  now_ = end;
}

}  // namespace troupe::simulation
