#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "tests/support/random.hpp"

namespace troupe::simulation {

using namespace std::chrono_literals;
using Time = std::chrono::microseconds;
using Step = std::function<void()>;

/// What runs the steps of one incarnation of a node.
struct Process {
  bool alive = true;
  Time frozen_until{};
};

/// The only clock, thread and source of chance of a simulation.
class Timeline {
 public:
  explicit Timeline(std::uint64_t seed) : random(seed) {}

  Time now() const { return now_; }
  std::int64_t millis() const { return std::chrono::duration_cast<std::chrono::milliseconds>(now_).count(); }
  Time between(Time least, Time most) { return Time(random.between(least.count(), most.count())); }

  void after(Time delay, Step step) { in(nullptr, delay, std::move(step)); }
  /// The step waits while the process is frozen, and is dropped once it has died.
  void in(std::shared_ptr<const Process> process, Time delay, Step step);
  void run_for(Time duration);

  /// Of when all steps so far have run: two runs that agree on it have done the same.
  std::uint64_t fingerprint() const { return fingerprint_; }
  std::uint64_t steps() const { return scheduled_; }

  test::Random random;

 private:
  struct Event {
    Time due;
    std::uint64_t number;
    std::shared_ptr<const Process> process;
    Step step;
  };

  static bool is_later(const Event& a, const Event& b) { return a.due != b.due ? a.due > b.due : a.number > b.number; }

  Time now_ = 1s;
  std::vector<Event> events_;
  std::uint64_t scheduled_ = 0;
  std::uint64_t fingerprint_ = 0;
};

}  // namespace troupe::simulation
