#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

namespace troupe {

/// A function that runs in slices on a stack of its own. This is what makes all long work resumable: code of any depth
/// calls `checkpoint()`, and the actor that owns the fiber gets to read its mail before it runs the next slice.
///
/// A fiber may move to another thread between slices. Where code on it reaches a checkpoint or waits, it must
/// therefore hold no pointer to a thread-local, and be in no destructor and no initializer of a static.
class Fiber {
 public:
  enum class State { ready, waiting, finished };

  /// Unwinds a fiber that is destroyed before its end. It is no `std::exception`; `catch (...)` must rethrow it.
  struct Unwind {};
  /// Thrown by a checkpoint within an `Interruptible` scope, once `interrupt` was called.
  struct Interrupted {};

  /// While one exists on a fiber, its checkpoints throw `Interrupted` if it has been interrupted.
  class Interruptible {
   public:
    Interruptible();
    Interruptible(const Interruptible&) = delete;
    Interruptible& operator=(const Interruptible&) = delete;
    ~Interruptible();

   private:
    Fiber* fiber_;
  };

  /// `owner` is for the code on the fiber to find whoever runs it.
  explicit Fiber(std::function<void()> body, void* owner = nullptr);
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;
  /// Runs the destructors of whatever is on the fiber's stack.
  ~Fiber();

  /// Runs until the first checkpoint after `slice` has passed, a `wait`, or the end. Rethrows what the body throws.
  State resume(std::chrono::nanoseconds slice);
  void interrupt() { interrupted_ = true; }
  State state() const { return state_; }
  /// If not, destroying it would first let it run on to its next checkpoint or wait.
  bool unwinds_at_once() const { return !in_destructor_; }
  void* owner() const { return owner_; }

  /// The fiber that the calling code runs on, or null.
  static Fiber* current();
  /// How many fibers of the process have begun and not ended. Each has a stack, which is two of its 65,530 mappings.
  static std::size_t count();
  /// Makes `resume` return `waiting`. Only on a fiber.
  static void wait();
  /// What a destructor may call in place of `checkpoint`: it only ends a slice whose time is up.
  static void pause_if_due() noexcept;

 private:
  friend void checkpoint();
  struct Context;

  void switch_out(State state);
  void suspend(State state);

  std::unique_ptr<Context> context_;
  void* owner_;
  std::chrono::steady_clock::time_point slice_end_;
  State state_ = State::ready;
  int interruptible_ = 0;
  bool interrupted_ = false;
  bool unwinding_ = false;
  bool in_destructor_ = false;
};

/// Ends the slice if its time is up, and throws `OverBudget` if the request holds too much memory. It reads the clock
/// (some 25 ns): call it after every few microseconds of work, or through a `Pacer`.
void checkpoint();

/// Calls `checkpoint` from a loop whose steps are too short to call it each time.
class Pacer {
 public:
  /// One unit of work is a few dozen nanoseconds at most.
  void tick(std::uint32_t work = 1) {
    done_ += work;
    if (done_ >= 256) [[unlikely]] {
      done_ = 0;
      checkpoint();
    }
  }

 private:
  std::uint32_t done_ = 0;
};

}  // namespace troupe
