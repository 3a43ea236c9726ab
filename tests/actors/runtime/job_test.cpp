#include "actors/runtime/job.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <atomic>
#include <deque>
#include <future>

#include "actors/runtime/request_scope.hpp"
#include "base/fiber.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"

namespace troupe {
namespace {

/// A job that is cancelled once it has set `started`.
struct CancelledJob {
  CancelledJob(Runtime& runtime, const std::function<void(std::atomic<bool>&)>& body) {
    std::promise<std::optional<Error>> ended;
    std::atomic<bool> started = false;
    const JobHandle job = start_job(
        runtime, [&] { body(started); }, [&](std::optional<Error> outcome) { ended.set_value(std::move(outcome)); });
    while (!started) std::this_thread::yield();
    job.cancel("enough");
    error = ended.get_future().get();
  }

  std::optional<Error> error;
};

}  // namespace

TEST(Job, WaitsForPoolsTimersAndOtherJobs) {
  Runtime runtime({.loops = 2});
  std::atomic<int> sum = 0;
  run_job(runtime, [&] {
    this_job::run_blocking(Runtime::Pool::disk, [&] { sum += 1; });
    this_job::sleep_for(std::chrono::milliseconds(1));
    all_at_once(std::vector<std::function<void()>>(100, [&] { sum += 10; }));
  });
  EXPECT_EQ(sum, 1001);
}

TEST(Job, WorksAheadOnlyWhereALoopIsIdle) {
  for (const bool idle : {false, true}) {
    Runtime runtime({.loops = 3, .deterministic = true, .always_shares = idle});
    std::vector<int> calls(100);
    run_job(runtime,
            [&] { EXPECT_EQ(this_job::on_idle_loops(calls.size(), [&](std::size_t at) { ++calls[at]; }), idle); });
    EXPECT_THAT(calls, testing::Each(idle ? 1 : 0));
  }
}

TEST(Job, PassesOnTheErrorOfWhatItWaitedFor) {
  Runtime runtime({.deterministic = true});
  const auto body = [] { all_at_once({[] {}, [] { throw illegal_argument("no"); }}); };
  EXPECT_EQ(test::error_of([&] { run_job(runtime, body); }), "400 illegal_argument_exception: no");
}

TEST(Job, ACancelStopsEndlessWorkInItsChildrenToo) {
  Runtime runtime({.loops = 2});
  const CancelledJob job(runtime, [](std::atomic<bool>& started) {
    const this_job::Cancellable cancellable;
    const auto forever = [&] {
      for (started = true;;) checkpoint();
    };
    all_at_once({forever, forever, forever});
  });
  ASSERT_TRUE(job.error);
  EXPECT_EQ(job.error->reason, "cancelled task with reason: enough");
}

TEST(Job, FinishesDespiteACancelUnlessItIsCancellable) {
  Runtime runtime({.loops = 1});
  const CancelledJob job(runtime, [](std::atomic<bool>& started) {
    started = true;
    this_job::sleep_for(std::chrono::milliseconds(20));
  });
  EXPECT_FALSE(job.error);
}

TEST(Job, ParallelWorkTakesNoMoreFibersThanItsWidth) {
  Runtime runtime({.deterministic = true});
  std::vector<int> calls(1000);
  std::size_t most_fibers = 0;
  run_job(runtime, [&] {
    this_job::in_parallel(calls.size(), 3, [&](std::size_t at) {
      this_job::sleep_for(std::chrono::milliseconds(1));
      most_fibers = std::max(most_fibers, Fiber::count());
      ++calls[at];
    });
  });
  EXPECT_EQ(calls, std::vector(1000, 1));
  EXPECT_EQ(most_fibers, 4);
}

TEST(Job, AmongManyFibersWorkIsDoneInTurnAndThenRefused) {
  Runtime runtime({.deterministic = true});
  std::deque<Fiber> others;
  const auto crowd_to = [&](std::size_t count) {
    while (others.size() < count) others.emplace_back(Fiber::wait).resume({});
  };
  const auto request = [] {
    const RequestScope admitted(this_job::open_account());
    const std::size_t before = Fiber::count();
    this_job::in_parallel(10, 10, [&](std::size_t) {
      this_job::sleep_for(std::chrono::milliseconds(1));
      EXPECT_EQ(Fiber::count(), before + 1);
    });
  };
  crowd_to(2000);
  run_job(runtime, request);
  crowd_to(16'000);
  EXPECT_THAT([&] { run_job(runtime, request); }, testing::Throws<Error>(testing::Field(&Error::status, 429)));
  run_job(runtime, [] { const RequestScope own_work_of_the_node(nullptr); });
}

TEST(Job, OneThatIsCancellableSoonMayFinishQuickWork) {
  Runtime runtime({.deterministic = true});
  const auto cancelled_work_of = [](std::chrono::milliseconds duration) {
    return [duration] {
      const this_job::Cancellable soon(this_job::Cancellable::When::soon);
      this_job::handle().cancel("gone");
      this_job::sleep_for(duration);
    };
  };
  EXPECT_NO_THROW(run_job(runtime, cancelled_work_of(std::chrono::milliseconds(90))));
  EXPECT_THROW(run_job(runtime, cancelled_work_of(std::chrono::milliseconds(110))), Error);
}

}  // namespace troupe
