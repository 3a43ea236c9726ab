#pragma once

#include <chrono>
#include <functional>
#include <set>

#include "base/error.hpp"

namespace troupe {

/// Takes the outcome of a request to a shard, once: at once or later.
template <class T>
using Reply = std::function<void(Result<T>)>;

/// The time of a shard's state machines. At each time that `wake_at` names, whoever implements this advances them.
class ShardClock {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  virtual ~ShardClock() = default;

  virtual TimePoint now() const = 0;

  /// Whether `time` has come. If not, the shard will be woken no later than then, and can ask again. A shard that
  /// waits for nothing therefore has no timer.
  bool is_due(TimePoint time) {
    const TimePoint current = now();
    if (time <= current) return true;
    wakes_.erase(wakes_.begin(), wakes_.upper_bound(current));
    if (wakes_.empty() || time < *wakes_.begin()) {
      wakes_.insert(time);
      wake_at(time);
    }
    return false;
  }

 private:
  virtual void wake_at(TimePoint time) = 0;

  std::set<TimePoint> wakes_;
};

}  // namespace troupe
