#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "actors/shards/readers/search_counters.hpp"

namespace troupe {

/// Counts as running in a shard's figures for as long as it exists.
class Activity {
 public:
  Activity(std::shared_ptr<SearchCounters> counters, ActivityCounter& counter)
      : counters_(std::move(counters)), counter_(counter) {
    ++counter_.current;
  }

  /// A phase of a search, which also counts for the request's `stats` groups.
  Activity(const std::shared_ptr<SearchCounters>& counters, ActivityCounter SearchCounters::Group::*phase,
           std::span<const std::string> groups)
      : Activity(counters, counters->all.*phase) {
    if (groups.empty()) return;
    constexpr std::size_t most_groups = 1000;
    const Lock lock(counters->groups_mutex);
    for (const std::string& name : groups) {
      if (counters->groups.size() >= most_groups && !counters->groups.contains(name)) continue;
      groups_.push_back(std::make_unique<Activity>(counters, counters->groups[name].*phase));
    }
  }

  Activity(const Activity&) = delete;
  Activity& operator=(const Activity&) = delete;

  ~Activity() {
    counter_.nanos += (std::chrono::steady_clock::now() - start_).count();
    ++counter_.total;
    --counter_.current;
  }

 private:
  std::shared_ptr<SearchCounters> counters_;
  ActivityCounter& counter_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::vector<std::unique_ptr<Activity>> groups_;
};

}  // namespace troupe
