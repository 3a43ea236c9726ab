#pragma once

#include <atomic>
#include <caf/detail/thread_safe_actor_clock.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <cstddef>
#include <memory>
#include <thread>
#include <vector>

#include "actors/runtime/runtime.hpp"

namespace troupe {

/// CAF's scheduler, replaced by one that runs actors on the threads that serve sockets: a small search then never
/// leaves its core. A loop with a backlog wakes a sleeping one, which steals from it.
///
/// A loop runs first the actors that only have messages to read, so that bounds and cancels overtake work; then the
/// slices of the youngest work; and now and then a slice of older work.
class EventLoops final : public caf::scheduler::abstract_coordinator {
 public:
  EventLoops(caf::actor_system& system, std::size_t count);
  ~EventLoops() override;

  std::size_t size() const { return loops_.size(); }
  boost::asio::io_context& context(std::size_t index);

  /// Called in a handler: what follows the present work has to cross the network first. So the calling loop, and those
  /// that it wakes to help, sleep as soon as they are idle, and do not look for more work first.
  static void expect_long_wait();

  /// Whether a loop sleeps or looks for work, and the calling one has none for it already.
  bool has_idle_loop() const;
  /// Wakes a loop, unless one looks for work already.
  void wake_idle_loop();

  /// How many `Runtime::Standby` exist.
  std::atomic<std::size_t> standbys = 0;

  void enqueue(caf::resumable* actor) override;
  caf::actor_clock& clock() noexcept override { return clock_; }
  void start() override;
  void stop() override;

 private:
  class Loop;

  /// Our actors use delayed messages, which an exit does not cancel; the stock clock would wake its thread at each.
  class Clock final : public caf::detail::thread_safe_actor_clock {
    void cancel_timeouts(caf::abstract_actor* /*actor*/) override {}
  };

  std::vector<std::unique_ptr<Loop>> loops_;
  Clock clock_;
  std::thread clock_thread_;
};

}  // namespace troupe
