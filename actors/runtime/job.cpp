#include "actors/runtime/job.hpp"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <atomic>
#include <caf/actor_system.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/send.hpp>
#include <future>

#include "actors/runtime/job_actor.hpp"
#include "actors/runtime/request_scope.hpp"
#include "index/shard/copy_role.hpp"

namespace troupe {

struct JobHandle::Actor {
  JobActor job;
};

void JobHandle::cancel(std::string reason) const {
  if (actor_) caf::anon_send(actor_->job, CancelAtom::value, std::move(reason));
}

Job::Job(caf::actor_config& config, std::function<void()> body, std::function<void(std::optional<Error>)> done)
    : SlicedActor(config), body_(std::move(body)), done_(std::move(done)) {}

Job& Job::current() {
  const Fiber* fiber = Fiber::current();
  if (fiber == nullptr || fiber->owner() == nullptr) throw illegal_state("this must be called from a job");
  return *static_cast<Job*>(fiber->owner());
}

Job::behavior_type Job::make_behavior() {
  make_fiber(std::move(body_), this);
  run_slice();
  return {
      [this](SliceAtom) { on_slice(); },
      [this](WakeAtom) { wake(); },
      [this](WakeAtom, std::uint64_t pause) { end_pause(pause); },
      [this](AlarmAtom, std::uint64_t pause) {
        if (pause == open_pause_) clock().now() < pause_deadline_ ? set_alarm() : end_pause(pause);
      },
      [this](CancelAtom, std::string& reason) {
        for (const JobHandle& child : children_) child.cancel(reason);
        if (!cancel_reason_) note_cancel(std::move(reason));
        heed_cancel();
      },
  };
}

void Job::on_exit() {
  drop_fiber();
  if (done_) std::exchange(done_, nullptr)(actor_gone(fail_state()));
}

void Job::wait_for(std::size_t count) {
  awaited_ += count;
  while (wakes_ < awaited_) Fiber::wait();
}

void Job::wake() {
  if (++wakes_ >= awaited_ && fiber_waits()) run_slice();
}

std::function<void()> Job::begin_pause(Deadline deadline) {
  open_pause_ = ++pauses_;
  pause_deadline_ = deadline;
  if (deadline != no_deadline) set_alarm();
  return [job = JobActor(this), pause = open_pause_] { caf::anon_send(job, WakeAtom::value, pause); };
}

// A pending message keeps its actor's memory, so a far deadline is approached in steps.
void Job::set_alarm() {
  const auto step = std::clamp<std::chrono::nanoseconds>(pause_deadline_ - clock().now(), {}, std::chrono::seconds(1));
  delayed_send(JobActor(this), step, AlarmAtom::value, open_pause_);
}

void Job::end_pause(std::uint64_t pause) {
  if (pause != open_pause_) return;
  open_pause_ = 0;
  wake();
}

void Job::note_cancel(std::string reason) {
  constexpr std::chrono::milliseconds grace{100};
  grace_end_ = clock().now() + grace;
  cancel_reason_ = std::move(reason);
  if (cancellable_ == this_job::Cancellable::When::soon)
    delayed_send(JobActor(this), grace, CancelAtom::value, *cancel_reason_);
}

void Job::heed_cancel() {
  using enum this_job::Cancellable::When;
  if (!cancel_reason_ || cancellable_ == never || (cancellable_ == soon && clock().now() < grace_end_)) return;
  // It might go on to lend its stack to a pool or to other jobs.
  if (!fiber_unwinds_at_once()) return;
  drop_fiber();
  finished(task_cancelled("cancelled task with reason: {}", *cancel_reason_));
}

void Job::finished(std::optional<Error> error) {
  if (done_) std::exchange(done_, nullptr)(std::move(error));
  quit();
}

Error actor_gone(const caf::error& cause) {
  return no_shard_available("the shard or node that was asked has stopped: {}", to_string(cause));
}

JobHandle start_job(Runtime& runtime, std::function<void()> body, std::function<void(std::optional<Error>)> done) {
  JobActor job = runtime.system().spawn<Job>(std::move(body), std::move(done));
  return JobHandle(std::make_shared<JobHandle::Actor>(JobHandle::Actor{std::move(job)}));
}

void run_job(Runtime& runtime, std::function<void()> body) {
  const auto outcome = std::make_shared<std::promise<std::optional<Error>>>();
  auto ended = outcome->get_future();
  start_job(runtime, std::move(body), [outcome](std::optional<Error> error) { outcome->set_value(std::move(error)); });
  if (runtime.deterministic()) {
    auto& scheduler = static_cast<caf::scheduler::test_coordinator&>(runtime.system().scheduler());
    while (ended.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
      if (!scheduler.try_run_once() && !scheduler.trigger_timeout()) throw illegal_state("the job waits for nothing");
    }
  }
  if (auto error = ended.get()) throw std::move(*error);
}

namespace this_job {

JobHandle handle() {
  return JobHandle(std::make_shared<JobHandle::Actor>(JobHandle::Actor{JobActor(&Job::current())}));
}

const CallerPtr& caller() {
  static const CallerPtr nobody;
  const Fiber* fiber = Fiber::current();
  return fiber == nullptr || fiber->owner() == nullptr ? nobody : Job::current().caller_;
}

void act_for(CallerPtr caller) { Job::current().caller_ = std::move(caller); }

Runtime& runtime() { return Runtime::of(Job::current().system()); }

Cancellable::Cancellable(When when) : when_(&Job::current().cancellable_), outer_(std::exchange(*when_, when)) {
  if (when == When::never) unrefusable_.emplace(false);
}

Cancellable::~Cancellable() { *when_ = outer_; }

MemoryAccountPtr open_account() { return std::make_shared<MemoryAccount>(runtime().request_memory()); }

// The wake goes behind the cancel in the mailbox.
void heed_cancel() { sleep_for({}); }

void give_way() { Job::current().count_as_old(); }

Deadline deadline_after(std::chrono::nanoseconds duration) {
  const Deadline now = Job::current().clock().now();
  return duration < no_deadline - now ? now + duration : no_deadline;
}

void sleep_for(std::chrono::nanoseconds duration) {
  Job& job = Job::current();
  job.delayed_send(JobActor(&job), duration, WakeAtom::value);
  job.wait_for(1);
}

void run_blocking(Runtime::Pool pool, const std::function<void()>& work) {
  Job& job = Job::current();
  const Cancellable not_now(false);
  std::optional<Error> error;
  runtime().run_on(pool, [&work, &error, waiting = JobActor(&job)] {
    try {
      work();
    } catch (const std::exception&) {
      error = Error::current();
    }
    caf::anon_send(waiting, WakeAtom::value);
  });
  job.wait_for(1);
  if (error) throw std::move(*error);
}

void in_parallel(std::size_t count, std::size_t width, const std::function<void(std::size_t)>& body) {
  if (count == 1) return body(0);
  Job& job = Job::current();
  std::atomic<std::size_t> next = 0;
  const auto work = [&, when = job.cancellable_, account = Spending::account(), refusable = Spending::is_refusable()] {
    const absl::Cleanup begin_no_more = [&] { next = count; };
    act_for(job.caller_);
    const Cancellable as_the_parent(when);
    const RequestScope for_the_request(account, refusable);
    for (std::size_t at = next++; at < count; at = next++) body(at);
  };
  const Cancellable not_now(false);
  std::vector<std::optional<Error>> errors(std::min(count, RequestScope::has_fibers_to_spare() ? width : 1));
  for (std::optional<Error>& slot : errors) {
    job.children_.push_back(
        start_job(runtime(), std::cref(work), [&slot, waiting = JobActor(&job)](std::optional<Error> error) {
          slot = std::move(error);
          caf::anon_send(waiting, WakeAtom::value);
        }));
    if (job.cancel_reason_) job.children_.back().cancel(*job.cancel_reason_);
  }
  job.wait_for(errors.size());
  job.children_.clear();
  for (auto& error : errors) {
    if (error) throw std::move(*error);
  }
}

bool on_idle_loops(std::size_t count, const std::function<void(std::size_t)>& body) {
  constexpr std::size_t least_for_a_job = 8;
  const std::size_t width = std::min(runtime().loop_count(), count / least_for_a_job);
  if (width < 2 || !runtime().has_idle_loop() || !RequestScope::has_fibers_to_spare()) return false;
  const Runtime::Standby standby(runtime(), true);
  in_parallel(count, width, body);
  return true;
}

}  // namespace this_job
}  // namespace troupe
