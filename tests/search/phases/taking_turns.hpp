#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "base/fiber.hpp"
#include "search/phases/crew.hpp"
#include "tests/support/random.hpp"

namespace troupe::test {

/// Spare cores that are fibers of one thread, which take turns at checkpoints in an order that a seed chooses.
class TakingTurns final : public SpareCores {
 public:
  explicit TakingTurns(Random& random) : random_(random) {}

  void run(std::function<void()> work) {
    Fiber leader(std::move(work));
    while (leader.state() != Fiber::State::finished) {
      const std::size_t turn = random_.below(helpers_.size() + 1);
      Fiber* const fiber = turn == helpers_.size() ? &leader : helpers_[turn].get();
      for (auto slices = random_.between(1, 20); fiber != nullptr && slices > 0; --slices) {
        if (fiber->state() != Fiber::State::finished) fiber->resume({});
      }
    }
    helpers_.clear();
  }

  bool worth_asking(std::chrono::nanoseconds /*spent*/, std::chrono::nanoseconds /*rest*/) const override {
    return helpers_.size() < 4 && random_.chance(0.7);
  }
  std::size_t start(std::function<void()> work) override {
    helpers_.push_back(std::make_unique<Fiber>(std::move(work)));
    return helpers_.size() - 1;
  }
  void await(std::size_t helper) override {
    ++awaited;
    while (helpers_[helper]->state() != Fiber::State::finished) Fiber::wait();
  }
  void dismiss(std::size_t helper) override {
    ++dismissed;
    helpers_[helper].reset();
  }

  int awaited = 0;
  int dismissed = 0;

 private:
  Random& random_;
  std::vector<std::unique_ptr<Fiber>> helpers_;
};

}  // namespace troupe::test
