#pragma once

#include <algorithm>
#include <chrono>

#include "index/shard/shard_clock.hpp"

namespace troupe {

/// The pauses between the attempts at something that keeps failing.
class Backoff {
 public:
  void note_failure(ShardClock::TimePoint now) {
    using namespace std::chrono_literals;
    due_ = now + std::min<std::chrono::milliseconds>(20ms * (1 << std::min(failures_++, 8)), 5s);
  }
  void note_success() { failures_ = 0; }
  int failures() const { return failures_; }
  bool is_over(ShardClock& clock) const { return failures_ == 0 || clock.is_due(due_); }

 private:
  int failures_ = 0;
  ShardClock::TimePoint due_;
};

}  // namespace troupe
