#pragma once

// A job is straight-line code that an actor runs on a fiber: an HTTP request's handler, a reindex, a transform.
// It yields at checkpoints, and while it waits for a reply it takes no thread. Nothing here includes CAF.

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "actors/runtime/runtime.hpp"
#include "base/error.hpp"
#include "base/memory_account.hpp"

namespace troupe {

/// Refers to a job; copyable and thread-safe. Dropping it does not stop the job.
class JobHandle {
 public:
  struct Actor;

  JobHandle() = default;
  explicit JobHandle(std::shared_ptr<const Actor> actor) : actor_(std::move(actor)) {}

  /// Unwinds the job's stack once it is between slices, if it is or later becomes cancellable. It then ends with a
  /// `task_cancelled_exception` that gives `reason`. Actors that work for it monitor it, and stop too.
  void cancel(std::string reason) const;

 private:
  std::shared_ptr<const Actor> actor_;
};

/// Starts `body` as a job. `done` is called once, on a loop thread, with what `body` threw or with nothing.
JobHandle start_job(Runtime& runtime, std::function<void()> body, std::function<void(std::optional<Error>)> done);
/// Runs a job and blocks until it ends, rethrowing its error. For `main` and for tests, never for a loop thread.
void run_job(Runtime& runtime, std::function<void()> body);

using Deadline = std::chrono::steady_clock::time_point;
inline constexpr Deadline no_deadline = Deadline::max();

/// What a job that was cancelled ends with.
inline constexpr ErrorKind task_cancelled{500, "task_cancelled_exception"};
/// What work gets from a node that is stopping.
inline constexpr ErrorKind node_closed{503, "node_closed_exception"};
inline constexpr const char* shutting_down = "the node is shutting down";

/// What code that runs in a job can do.
namespace this_job {

JobHandle handle();
Runtime& runtime();

/// A job is not cancellable unless it says so: a write that has begun finishes. The innermost scope decides. What says
/// that it must not be cancelled is not stopped by `OverBudget` either.
class Cancellable {
 public:
  enum class When {
    never,
    /// If the job has not ended 100 ms after the cancel. A client that has only closed its sending half looks as if it
    /// had gone, and still gets a quick answer.
    soon,
    at_once,
  };

  explicit Cancellable(bool cancellable = true) : Cancellable(cancellable ? When::at_once : When::never) {}
  explicit Cancellable(When when);
  Cancellable(const Cancellable&) = delete;
  Cancellable& operator=(const Cancellable&) = delete;
  ~Cancellable();

 private:
  When* when_;
  When outer_;
  std::optional<Refusable> unrefusable_;
};

/// A new account in the budget of requests.
MemoryAccountPtr open_account();

/// Ends the job here if it is cancellable, and a cancel has been sent to it.
void heed_cancel();

/// From its next slice on, the job lets searches go first.
void give_way();
/// By the runtime's clock. A duration too long for that gives `no_deadline`.
Deadline deadline_after(std::chrono::nanoseconds duration);

/// For what takes time, such as a pause between retries. To wait for something to happen, use a `Signal`.
void sleep_for(std::chrono::nanoseconds duration);
/// Runs `work` on a pool and waits for it, rethrowing its error. A cancel waits too, so `work` may use the job's stack.
void run_blocking(Runtime::Pool pool, const std::function<void()>& work);
/// Calls `body` with each number below `count`, in order, on up to `width` jobs: on fewer if fibers are scarce, so no
/// call may wait for a later one. After an error it begins no more, and rethrows the first once all have ended.
/// They work for this job's request, and may use its stack: a cancel is passed on to them, and takes effect here
/// afterwards.
void in_parallel(std::size_t count, std::size_t width, const std::function<void(std::size_t)>& body);
/// The same on a job for each loop, for work that the caller can as well do later by itself. Unless a loop is idle, it
/// does nothing and returns false.
bool on_idle_loops(std::size_t count, const std::function<void(std::size_t)>& body);

}  // namespace this_job
}  // namespace troupe
