#include "actors/cluster/stores/ticker.hpp"

#include <utility>

#include "actors/runtime/stack_log.hpp"

namespace troupe {

Ticker::Ticker(std::chrono::milliseconds pause, std::function<void()> tick)
    : thread_([this, pause, tick = std::move(tick)] {
        provide_signal_stack();
        while (pause_for(pause)) tick();
      }) {}

Ticker::~Ticker() {
  {
    const Lock lock(mutex_);
    stopping_ = true;
  }
  stopping_changed_.notify_all();
  thread_.join();
}

bool Ticker::pause_for(std::chrono::milliseconds pause) {
  const auto due = std::chrono::steady_clock::now() + pause;
  const Lock lock(mutex_);
  while (!stopping_ && stopping_changed_.wait_until(mutex_, due)) continue;
  return !stopping_;
}

}  // namespace troupe
