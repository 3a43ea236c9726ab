#include "actors/runtime/job.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <future>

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

}  // namespace troupe
