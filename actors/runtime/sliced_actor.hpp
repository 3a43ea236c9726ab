#pragma once

#include <caf/typed_event_based_actor.hpp>
#include <functional>
#include <optional>
#include <utility>

#include "actors/runtime/message.hpp"
#include "actors/runtime/runtime.hpp"
#include "base/error.hpp"
#include "base/fiber.hpp"

namespace troupe {

/// An actor that runs a fiber, a slice for each message that it sends itself. `Handle` reacts to `SliceAtom`, by
/// calling `on_slice`. A subclass calls `drop_fiber` in `on_exit`, while the members that the fiber uses still exist.
template <class Handle>
class SlicedActor : public Handle::base {
 protected:
  explicit SlicedActor(caf::actor_config& config) : Handle::base(config), slice_(Runtime::of(this->system()).slice()) {}

  /// The fiber's body has ended, by throwing `error` if there is one.
  virtual void finished(std::optional<Error> error) = 0;
  /// A slice has ended, and the body has not.
  virtual void suspended() {}

  /// Follow it with `run_slice` or `queue_slice`.
  void make_fiber(std::function<void()> body, void* owner = nullptr) { fiber_.emplace(std::move(body), owner); }
  /// Unwinds the fiber's stack.
  void drop_fiber() { fiber_.reset(); }
  void interrupt_fiber() {
    if (fiber_) fiber_->interrupt();
  }
  bool fiber_unwinds_at_once() const { return !fiber_ || fiber_->unwinds_at_once(); }
  bool fiber_waits() const { return fiber_ && !queued_ && fiber_->state() == Fiber::State::waiting; }

  void run_slice() {
    std::optional<Error> error;
    try {
      fiber_->resume(slice_);
    } catch (const std::exception&) {
      error = Error::current();
    }
    if (fiber_->state() == Fiber::State::finished) {
      drop_fiber();
      return finished(std::move(error));
    }
    if (fiber_->state() == Fiber::State::ready) queue_slice();
    suspended();
  }

  void queue_slice() {
    queued_ = true;
    this->send(this, SliceAtom::value);
    using enum Runtime::Turn;
    ++slices_;
    Runtime::set_next_turn(slices_ <= young_slices ? young_slice : slices_ <= mature_slices ? mature_slice : old_slice);
  }

  /// Further slices wait like those of work that has run long.
  void count_as_old() { slices_ = mature_slices; }

  void on_slice() {
    if (!fiber_) return;
    // What came while the slice waited for its turn may spare it work, so it is read first.
    if (!std::exchange(deferred_, false) && this->peek_at_next_mailbox_element() != nullptr) {
      deferred_ = true;
      return this->send(this, SliceAtom::value);
    }
    queued_ = false;
    run_slice();
  }

 private:
  static constexpr unsigned young_slices = 8;
  static constexpr unsigned mature_slices = 128;

  std::optional<Fiber> fiber_;
  std::chrono::nanoseconds slice_;
  unsigned slices_ = 0;
  bool queued_ = false;
  bool deferred_ = false;
};

}  // namespace troupe
