#pragma once

#include <cstdint>
#include <string_view>

#include "base/error.hpp"
#include "base/fiber.hpp"

namespace troupe::regex {

/// Bounds the work of one pattern on one text, and gives the fiber its checkpoints. A step is an instruction, or a
/// character that is read.
class StepCounter {
 public:
  StepCounter(std::string_view pattern, std::size_t text_bytes)
      : pattern_(pattern), limit_(base_steps + steps_per_byte * text_bytes) {}

  std::uint64_t spent() const { return spent_; }
  void spend(std::size_t steps = 1) {
    spent_ += steps;
    if (spent_ >= next_checkpoint_) [[unlikely]] {
      settle();
    }
  }
  [[noreturn]] void give_up() const {
    throw illegal_argument("The pattern [{}] backtracks too much on this text", pattern_);
  }

 private:
  static constexpr std::uint64_t base_steps = 20'000'000;
  static constexpr std::uint64_t steps_per_byte = 100;
  static constexpr std::uint64_t steps_per_checkpoint = 2048;

  void settle() {
    if (spent_ > limit_) give_up();
    next_checkpoint_ = spent_ + steps_per_checkpoint;
    checkpoint();
  }

  std::string_view pattern_;
  std::uint64_t limit_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_checkpoint_ = steps_per_checkpoint;
};

}  // namespace troupe::regex
