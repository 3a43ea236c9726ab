#pragma once

#include <chrono>
#include <functional>
#include <thread>

#include "base/mutex.hpp"

namespace troupe {

/// A thread that pauses and calls `tick` in turn, for what must go on however busy the event loops and pools are.
class Ticker {
 public:
  Ticker(std::chrono::milliseconds pause, std::function<void()> tick);
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;
  /// Waits for a tick that is under way.
  ~Ticker();

 private:
  /// Returns false if the ticker stops first.
  bool pause_for(std::chrono::milliseconds pause);

  Mutex mutex_;
  Condition stopping_changed_;
  bool stopping_ ABSL_GUARDED_BY(mutex_) = false;
  std::thread thread_;
};

}  // namespace troupe
