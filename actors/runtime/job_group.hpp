#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "actors/runtime/job.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// The jobs that one part of a node has started, and must see ended before it goes. Thread-safe.
class JobGroup {
 public:
  explicit JobGroup(Runtime& runtime) : runtime_(runtime) {}

  /// As `start_job`. Once the group is closed it starts nothing, and returns none.
  std::optional<JobHandle> start(std::function<void()> body, std::function<void(std::optional<Error>)> done = {});
  std::size_t size() const;
  bool closed() const;

  /// Cancels the jobs, and refuses new ones.
  void close();
  /// Closes the group, and blocks until its jobs have ended. Not for a loop thread.
  void stop();

 private:
  Runtime& runtime_;
  mutable Mutex mutex_;
  Condition ended_;
  std::map<std::uint64_t, JobHandle> jobs_ ABSL_GUARDED_BY(mutex_);
  std::uint64_t started_ ABSL_GUARDED_BY(mutex_) = 0;
  bool closed_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace troupe
