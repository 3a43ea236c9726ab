#pragma once

#include <atomic>
#include <cstdint>

#include "base/fields.hpp"

namespace troupe {

/// One kind of a node's work, as `thread_pool` shows it.
struct WorkFigures {
  /// Those that may run it.
  std::int64_t threads = 0;
  std::int64_t queue = 0;
  std::int64_t active = 0;
  std::int64_t rejected = 0;
  /// The most that have been active at once.
  std::int64_t largest = 0;
  std::int64_t completed = 0;
  /// How many may wait and run together; -1 for any number.
  std::int64_t limit = -1;
  TROUPE_FIELDS(threads, queue, active, rejected, largest, completed, limit)
};

/// Counts work that is under way, and work that has ended. Thread-safe.
class WorkCounter {
 public:
  /// Active for as long as it exists.
  class Work {
   public:
    explicit Work(WorkCounter& counter) : counter_(counter) {
      const std::int64_t active = ++counter.active_;
      for (std::int64_t most = counter.largest_;
           most < active && !counter.largest_.compare_exchange_weak(most, active);)
        continue;
    }
    Work(const Work&) = delete;
    Work& operator=(const Work&) = delete;
    ~Work() {
      ++counter_.completed_;
      --counter_.active_;
    }

   private:
    WorkCounter& counter_;
  };

  WorkFigures figures() const { return {.active = active_, .largest = largest_, .completed = completed_}; }

 private:
  std::atomic<std::int64_t> active_ = 0;
  std::atomic<std::int64_t> largest_ = 0;
  std::atomic<std::int64_t> completed_ = 0;
};

}  // namespace troupe
