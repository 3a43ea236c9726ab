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
  friend void this_job::in_parallel(std::vector<std::function<void()>> bodies);

  void suspended() override { heed_cancel(); }
  void finished(std::optional<Error> error) override;
  /// Ends the job if it was asked to and may be.
  void heed_cancel();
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
  bool cancellable_ = false;
  std::optional<std::string> cancel_reason_;
  std::vector<JobHandle> children_;
  CallerPtr caller_;
};

/// What a request to an actor that has gone turns into: a 503.
Error actor_gone(const caf::error& cause);

/// From a job: sends each message to its actor, which replies with a `Result<T>`, and waits for all replies.
template <class T, class Actor, class Message>
std::vector<Result<T>> ask_all(std::vector<std::pair<Actor, Message>> requests) {
  Job& job = Job::current();
  // The handlers never run once the job has been unwound, because its actor has quit.
  std::vector<Result<T>> results(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    job.request(requests[i].first, caf::infinite, std::move(requests[i].second))
        .then(
            [&job, &result = results[i]](Result<T>& reply) {
              result = std::move(reply);
              job.wake();
            },
            [&job, &result = results[i]](caf::error& cause) {
              result = actor_gone(cause);
              job.wake();
            });
  }
  job.wait_for(requests.size());
  return results;
}

/// The same for one actor; throws its error.
template <class T, class Actor, class Message>
T ask(const Actor& actor, Message message) {
  std::vector<std::pair<Actor, Message>> requests;
  requests.emplace_back(actor, std::move(message));
  return ask_all<T>(std::move(requests)).front().value_or_throw();
}

}  // namespace troupe
