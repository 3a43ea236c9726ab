#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace troupe {

struct Error;

/// The 429 for a budget of `limit` bytes, of which `purpose` would have taken the use to `wanted`.
Error budget_exceeded(std::string_view purpose, std::size_t wanted, std::size_t limit);

/// A cap on the memory that requests hold together. Thread-safe.
class MemoryBudget {
 public:
  explicit MemoryBudget(std::size_t limit) : limit_(limit) {}

  /// Throws a 429 that names `purpose` if `bytes` more would pass the limit.
  void charge(std::size_t bytes, std::string_view purpose);
  /// Counts more or less, whatever the limit.
  void adjust(std::int64_t bytes) { used_ += bytes; }
  void note_refusal() { ++tripped_; }

  void set_limit(std::size_t limit) { limit_ = limit; }
  std::size_t limit() const { return limit_; }
  std::size_t used() const { return std::max<std::int64_t>(0, used_); }
  /// How often it has refused.
  std::size_t tripped() const { return tripped_; }

 private:
  std::atomic<std::size_t> limit_;
  /// Two threads' changes may overtake each other, and leave it below 0 for a moment.
  std::atomic<std::int64_t> used_ = 0;
  std::atomic<std::size_t> tripped_ = 0;
};

/// One owner's share of a budget, given back when it is destroyed. Charge before allocating.
class MemoryCharge {
 public:
  /// `purpose` must outlive the charge.
  MemoryCharge(MemoryBudget& budget, std::string_view purpose) : budget_(budget), purpose_(purpose) {}
  MemoryCharge(const MemoryCharge&) = delete;
  MemoryCharge& operator=(const MemoryCharge&) = delete;
  ~MemoryCharge() { budget_.adjust(-static_cast<std::int64_t>(reserved_)); }

  void add(std::size_t bytes) {
    if (bytes > reserved_ - held_) reserve(bytes);
    held_ += bytes;
  }
  void remove(std::size_t bytes) { held_ -= bytes; }
  std::size_t held() const { return held_; }

 private:
  void reserve(std::size_t bytes);

  MemoryBudget& budget_;
  std::string_view purpose_;
  std::size_t held_ = 0;
  std::size_t reserved_ = 0;
};

}  // namespace troupe
