#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/runtime/tasks.hpp"
#include "actors/runtime/throttle.hpp"
#include "base/json.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// What one slice of a rewrite has done, or all of them.
struct RewriteCounts {
  void add(const RewriteCounts& other);
  /// The members of a task's status.
  Json to_json() const;

  /// None for the whole.
  std::optional<std::uint32_t> slice_id;
  std::uint64_t total = 0;
  std::uint64_t created = 0;
  std::uint64_t updated = 0;
  std::uint64_t deleted = 0;
  std::uint64_t batches = 0;
  std::uint64_t conflicts = 0;
  std::uint64_t noops = 0;
  std::optional<float> requests_per_second;
  /// How long it has waited to keep that rate, and how long it is waiting now.
  std::chrono::nanoseconds throttled{};
  std::chrono::nanoseconds delay{};
};

/// What else a response needs to know of a slice, or of all.
struct RewriteOutcome {
  bool timed_out = false;
  Json::Array failures;
  /// The names of indices.
  std::set<std::string> written;
};

/// Gathers the counts of a rewrite's slices, and shows them as its task's status. Thread-safe.
class RewriteProgress {
 public:
  /// `whole` holds what is no sum of the slices: the id of a slice that the request chose itself.
  RewriteProgress(TaskList::Entry& task, const RewriteCounts& whole, const Throttle& throttle,
                  std::uint32_t slice_count);
  RewriteProgress(const RewriteProgress&) = delete;
  RewriteProgress& operator=(const RewriteProgress&) = delete;
  ~RewriteProgress();

  void report(std::uint32_t slice, const RewriteCounts& counts);
  /// When a slice has ended.
  void add_outcome(const RewriteOutcome& outcome);

  RewriteOutcome outcome() const;
  Json status() const;

 private:
  Json sum_up() const ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  TaskList::Entry& task_;
  const RewriteCounts whole_;
  const Throttle& throttle_;
  mutable Mutex mutex_;
  std::vector<RewriteCounts> slices_ ABSL_GUARDED_BY(mutex_);
  std::size_t reports_ ABSL_GUARDED_BY(mutex_) = 0;
  RewriteOutcome outcome_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
