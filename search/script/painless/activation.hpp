#pragma once

#include "search/script/painless/machine.hpp"

namespace troupe::painless {

/// A call in progress. It restores the caller's state however the call ends.
class Machine::Activation {
 public:
  Activation(Machine& machine, const Node& body)
      : machine_(machine),
        stack_size_(machine.stack_.size()),
        frame_(machine.frame_),
        call_depth_(machine.call_depth_),
        iterations_(machine.iterations_) {
    // The frames of the call itself, and of a method that calls a lambda.
    constexpr std::uint32_t overhead = 4;
    machine.meter.spend(body.weight + overhead);
    if (call_depth_ + body.depth + overhead > max_call_depth || stack_size_ > max_heap_bytes / 64) {
      fail(stack_overflow_error, "The functions of the script call each other too deeply.");
    }
    machine.call_depth_ += body.depth + overhead;
  }
  Activation(const Activation&) = delete;
  Activation& operator=(const Activation&) = delete;
  ~Activation() {
    machine_.stack_.resize(stack_size_);
    machine_.frame_ = frame_;
    machine_.call_depth_ = call_depth_;
    machine_.iterations_ = iterations_;
  }

 private:
  Machine& machine_;
  std::size_t stack_size_;
  std::size_t frame_;
  std::uint32_t call_depth_;
  std::uint32_t iterations_;
};

}  // namespace troupe::painless
