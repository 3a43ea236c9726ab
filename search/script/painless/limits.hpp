#pragma once

#include <cstddef>
#include <cstdint>

#include "base/fiber.hpp"
#include "search/script/painless/value.hpp"

namespace troupe::painless {

constexpr std::size_t max_source_bytes = 65535;
/// Of the syntax tree.
constexpr std::uint32_t max_syntax_depth = 500;
/// The syntax depths of all calls in progress, added up. This is what bounds the use of the native stack.
constexpr std::uint32_t max_call_depth = 4000;
/// Of values in each other, such as lists or the steps of a stream, which also stops at one that contains itself.
constexpr int max_value_depth = 200;
/// In one call of a function, as in OpenSearch.
constexpr std::uint32_t max_loop_iterations = 1'000'000;
/// In one run.
constexpr std::size_t max_heap_bytes = std::size_t{64} << 20;
constexpr std::uint64_t max_steps = 200'000'000;

/// The depth one level down in a value.
inline int deeper(int depth) {
  if (depth >= max_value_depth) fail(limit_error, "A value is nested too deeply, or contains itself.");
  return depth + 1;
}

/// Counts the work of a run, in steps of a few nanoseconds, and gives the fiber its checkpoints.
class Meter {
 public:
  /// Held by whatever recurses from a value into those that it holds.
  class Level {
   public:
    explicit Level(Meter& meter) : depth_(meter.depth_ = deeper(meter.depth_)) {}
    Level(const Level&) = delete;
    Level& operator=(const Level&) = delete;
    ~Level() { --depth_; }

   private:
    int& depth_;
  };

  /// Held beside a copy of some values outside the heap, while the script may run and so make more such copies.
  class Copy {
   public:
    Copy(Meter& meter, std::size_t count) : copied_(meter.copied_), count_(count) {
      if ((copied_ + count) * sizeof(Value) > 2 * max_heap_bytes) {
        fail(limit_error, "The script works on too many large collections at once.");
      }
      copied_ += count;
    }
    Copy(const Copy&) = delete;
    Copy& operator=(const Copy&) = delete;
    ~Copy() { copied_ -= count_; }

   private:
    std::size_t& copied_;
    std::size_t count_;
  };

  void begin_run() { spent_ = 0; }
  void spend(std::size_t steps = 1) {
    pending_ += steps;
    if (pending_ >= 512) [[unlikely]] {
      settle();
    }
  }

 private:
  void settle() {
    spent_ += pending_;
    pending_ = 0;
    if (spent_ > max_steps)
      fail(limit_error, "The maximum number of steps that a script can execute has been reached.");
    checkpoint();
  }

  std::uint64_t spent_ = 0;
  std::uint64_t pending_ = 0;
  std::size_t copied_ = 0;
  int depth_ = 0;
};

}  // namespace troupe::painless
