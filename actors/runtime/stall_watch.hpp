#pragma once

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <optional>

namespace troupe {

/// Logs a turn of an event loop that uses more CPU time than a threshold: its stack at the moment that it does, and its
/// length once it ends.
///
/// The verdict is on the code, not on the machine, so that tests can rely on it. A timer on the thread's CPU clock
/// takes samples, and a stall needs enough of them: waiting for a core yields none, and a pause of a virtual machine,
/// which that clock may take for work, only one. It also needs enough time outside the kernel, to which each page fault
/// adds a fixed price, as its real one is twenty times that where a host has yet to back the page.
class StallWatch {
 public:
  /// For the watches that are made from now on. They do nothing unless it is positive, and at first it is not.
  static void set_threshold(std::chrono::nanoseconds threshold);
  /// Of all threads, since the process started.
  static std::uint64_t stall_count();

  /// Watches the calling thread, which alone may use and destroy it.
  StallWatch();
  StallWatch(const StallWatch&) = delete;
  StallWatch& operator=(const StallWatch&) = delete;
  ~StallWatch();

  void end_turn() {
    if (samples_.load(std::memory_order_relaxed) != 0) [[unlikely]] {
      end_sampled_turn();
    }
  }

 private:
  static void take_sample(int signal, siginfo_t* info, void* context);
  void end_sampled_turn();

  std::chrono::milliseconds threshold_;
  std::optional<timer_t> timer_;
  // Atomic because the signal handler writes them.
  std::atomic<std::int64_t> samples_ = 0;
  std::atomic<bool> stalled_ = false;
  /// The thread's own work until the turn's first sample.
  std::atomic<std::chrono::nanoseconds> work_before_{};
  /// By the thread's CPU clock: the turn's first sample, moved on by the time that its report took.
  std::atomic<std::chrono::nanoseconds> start_{};
};

}  // namespace troupe
