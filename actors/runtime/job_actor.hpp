#pragma once

#include <caf/typed_actor.hpp>
#include <caf/typed_event_based_actor.hpp>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/runtime/caller.hpp"
#include "actors/runtime/job.hpp"
#include "actors/runtime/message.hpp"
#include "actors/runtime/sliced_actor.hpp"

namespace troupe {

using JobActor = caf::typed_actor<
    // Run the next slice.
    caf::reacts_to<SliceAtom>,
    // What the job waited for has happened.
    caf::reacts_to<WakeAtom>,
    // End the pause of this number, if it still lasts.
    caf::reacts_to<WakeAtom, std::uint64_t>,
    // From yourself: see whether the deadline of that pause has passed.
    caf::reacts_to<AlarmAtom, std::uint64_t>,
    // Stop, for this reason.
    caf::reacts_to<CancelAtom, std::string>>;

/// The actor that runs a job.
class Job final : public SlicedActor<JobActor> {
 public:
  Job(caf::actor_config& config, std::function<void()> body, std::function<void(std::optional<Error>)> done);

  /// The job that the calling code runs in.
  static Job& current();
  behavior_type make_behavior() override;
  void on_exit() override;

  /// Suspends the job until `wake` was called `count` times. Only on the job's fiber.
  void wait_for(std::size_t count);
  /// Only from one of this actor's handlers.
  void wake();
  /// Arranges for one `wake`: at the deadline, or when the result is called, from any thread, whichever comes first.
  /// Follow it with `wait_for(1)`.
  std::function<void()> begin_pause(Deadline deadline);

 private:
  friend this_job::Cancellable;
  friend void this_job::give_way();
  friend const CallerPtr& this_job::caller();
  friend void this_job::act_for(CallerPtr caller);
  friend void this_job::in_parallel(std::size_t count, std::size_t width, const std::function<void(std::size_t)>& body);

  void suspended() override { heed_cancel(); }
  void finished(std::optional<Error> error) override;
  /// Ends the job if it was asked to and may be.
  void heed_cancel();
  void note_cancel(std::string reason);
  void set_alarm();
  void end_pause(std::uint64_t pause);

  std::function<void()> body_;
  std::function<void(std::optional<Error>)> done_;
  std::size_t wakes_ = 0;
  std::size_t awaited_ = 0;
  std::uint64_t pauses_ = 0;
  /// 0 for none.
  std::uint64_t open_pause_ = 0;
  Deadline pause_deadline_;
  this_job::Cancellable::When cancellable_ = this_job::Cancellable::When::never;
  std::optional<std::string> cancel_reason_;
  /// When a job that is cancellable `soon` has to heed that.
  Deadline grace_end_;
  std::vector<JobHandle> children_;
  CallerPtr caller_;
};

/// What a request to an actor that has gone turns into: a 503.
Error actor_gone(const caf::error& cause);

/// The replies, each a `Result<T>`, to the messages that a job sends while it goes on with other things. The job must
/// `await` them, or be cancelled: their handlers refer to this.
template <class T>
class Replies {
 public:
  /// Returns the place of its reply.
  template <class Actor, class Message>
  std::size_t ask(const Actor& actor, Message message) {
    const Refusable not_now(false);
    const std::size_t place = results_.size();
    results_.emplace_back();
    ++missing_;
    job_.request(actor, caf::infinite, std::move(message))
        .then([this, place](Result<T>& reply) { take(place, std::move(reply)); },
              [this, place](caf::error& cause) { take(place, actor_gone(cause)); });
    return place;
  }

  std::vector<Result<T>> await() {
    awaited_ = missing_ > 0;
    if (awaited_) job_.wait_for(1);
    return std::move(results_);
  }

 private:
  void take(std::size_t place, Result<T> result) {
    results_[place] = std::move(result);
    if (--missing_ == 0 && awaited_) job_.wake();
  }

  Job& job_ = Job::current();
  std::vector<Result<T>> results_;
  std::size_t missing_ = 0;
  bool awaited_ = false;
};

/// From a job: sends each message to its actor, and waits for all replies.
template <class T, class Actor, class Message>
std::vector<Result<T>> ask_all(std::vector<std::pair<Actor, Message>> requests) {
  Replies<T> replies;
  for (auto& [actor, message] : requests) replies.ask(actor, std::move(message));
  return replies.await();
}

/// The same for one actor; throws its error.
template <class T, class Actor, class Message>
T ask(const Actor& actor, Message message) {
  Replies<T> replies;
  replies.ask(actor, std::move(message));
  return replies.await().front().value_or_throw();
}

}  // namespace troupe
