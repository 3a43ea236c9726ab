#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include "actors/runtime/work_counter.hpp"
#include "base/memory_budget.hpp"
#include "base/mutex.hpp"

namespace troupe {

/// What the HTTP server holds and has done. The node keeps it, for its statistics. Thread-safe.
struct HttpStats {
  /// The upper ends of the buckets of `by_duration`, in seconds; the last bucket has none.
  static constexpr std::array duration_bounds{0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 2.5, 10.0};

  /// Such as "127.0.0.1:9200"; empty until it listens.
  std::string address() const {
    const Lock lock(mutex_);
    return address_;
  }

  void set_address(const std::string& host, std::uint16_t port) {
    const Lock lock(mutex_);
    address_ = (host.find(':') == std::string::npos ? host : '[' + host + ']') + ':' + std::to_string(port);
  }
  void note_response(int status, std::chrono::nanoseconds took) {
    ++responses.at(status);
    ++by_duration[std::ranges::lower_bound(duration_bounds, std::chrono::duration<double>(took).count()) -
                  duration_bounds.begin()];
    request_nanos += took.count();
  }

  std::atomic<std::size_t> open_connections = 0;
  std::atomic<std::size_t> total_connections = 0;
  std::atomic<std::size_t> running_requests = 0;
  /// Requests and connections that got a 429 at the edge.
  std::atomic<std::size_t> rejected = 0;
  /// The requests that write documents.
  WorkCounter writes;
  /// The requests that got a 429; a bulk counts if any of its items did.
  std::atomic<std::int64_t> rejected_writes = 0;
  std::atomic<std::int64_t> rejected_searches = 0;
  /// By status.
  std::array<std::atomic<std::uint64_t>, 600> responses{};
  std::array<std::atomic<std::uint64_t>, duration_bounds.size() + 1> by_duration{};
  std::atomic<std::int64_t> request_nanos = 0;
  /// The bodies of the requests that are being read or run.
  MemoryBudget body_memory{0};

 private:
  mutable Mutex mutex_;
  std::string address_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
