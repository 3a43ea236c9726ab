#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "base/json.hpp"

namespace troupe::ingest {

/// How often something has run, and for how long. Thread-safe.
class Counters {
  /// Each session keeps to one, so that cores seldom write to the same cache line.
  struct Stripe {
    std::atomic<std::uint64_t> begun = 0;
    std::atomic<std::uint64_t> ended = 0;
    std::atomic<std::uint64_t> failed = 0;
    std::atomic<std::uint64_t> nanos = 0;
    std::array<std::uint64_t, 8> padding{};
  };

 public:
  using Clock = std::chrono::steady_clock;

  /// Counts one run, which has failed unless `succeed` is called.
  class Run {
   public:
    /// `counters` may be null. `stripe` is any number. The run takes as long as `now`, which outlives it, moves on.
    Run(Counters* counters, std::size_t stripe, const Clock::time_point& now);
    Run(const Run&) = delete;
    Run& operator=(const Run&) = delete;
    ~Run();

    void succeed() { succeeded_ = true; }

   private:
    Stripe* stripe_;
    const Clock::time_point& now_;
    Clock::time_point start_;
    bool succeeded_ = false;
  };

  /// `count`, `time_in_millis`, `current` and `failed`.
  Json to_json() const;

 private:
  std::array<Stripe, 4> stripes_;
};

}  // namespace troupe::ingest
