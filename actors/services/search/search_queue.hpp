#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <list>
#include <memory>

#include "actors/runtime/signal.hpp"
#include "actors/runtime/work_counter.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// Lets only so many searches work at once: each holds memory on every shard, and more of them would finish no sooner.
/// The others wait in the order of their arrival. A search that has worked for `patience` gives up its turn and goes
/// on, so slow ones cannot shut others out. Thread-safe; own it by a shared pointer.
class SearchQueue : public std::enable_shared_from_this<SearchQueue> {
  struct Entry;
  using Entries = std::list<Entry>;

 public:
  SearchQueue(std::size_t turns, std::chrono::nanoseconds patience) : turns_(turns), patience_(patience) {}

  /// One search of the calling job.
  class Place {
   public:
    /// Throws a 429 if `most` searches work or wait already.
    Place(SearchQueue& queue, std::size_t most);
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place();

    /// Call it once, before the job waits for anything else. Returns how long it waited.
    std::chrono::nanoseconds await_turn();

   private:
    SearchQueue& queue_;
    Entries::iterator entry_;
    bool must_wait_ = false;
  };

  WorkFigures figures();

 private:
  struct Entry {
    /// The list that holds it.
    Entries* stage = nullptr;
    std::chrono::steady_clock::time_point since;
    std::function<void()> wake;
  };

  static void move(Entries::iterator entry, Entries& stage, std::chrono::steady_clock::time_point now);
  void hand_on_turns(std::chrono::steady_clock::time_point now) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  /// A job that runs while searches wait, because turns also end with time alone.
  void watch();

  const std::size_t turns_;
  const std::chrono::nanoseconds patience_;
  Mutex mutex_;
  Entries waiting_ ABSL_GUARDED_BY(mutex_);
  Entries working_ ABSL_GUARDED_BY(mutex_);
  Entries slow_ ABSL_GUARDED_BY(mutex_);
  std::size_t most_active_ ABSL_GUARDED_BY(mutex_) = 0;
  std::int64_t completed_ ABSL_GUARDED_BY(mutex_) = 0;
  bool watched_ ABSL_GUARDED_BY(mutex_) = false;
  /// No search waits any more.
  Signal drained_;
};

}  // namespace troupe
