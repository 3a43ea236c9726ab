#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "actors/runtime/job_group.hpp"
#include "actors/runtime/signal.hpp"
#include "tests/support/jobs.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;

TEST(Signal, NoChangeIsSleptThrough) {
  Runtime runtime({.loops = 2});
  Signal changed;
  std::atomic<int> turn = 0;
  constexpr int players = 4;
  constexpr int turns = 4000;
  std::atomic<int> seats = 0;
  const auto play = [&] {
    for (int own = seats++; own < turns; own += players) {
      changed.wait_until([&] { return turn == own; });
      ++turn;
      changed.notify();
    }
  };
  run_job(runtime, [&] { all_at_once(std::vector<std::function<void()>>(players, play)); });
  EXPECT_EQ(turn, turns);
}

TEST(Signal, LooksOnlyWhenNotifiedAndGivesUpAtTheDeadline) {
  Runtime runtime({.deterministic = true});
  Signal changed;
  run_job(runtime, [&] {
    int looks = 0;
    const Deadline deadline = this_job::deadline_after(90s);
    const auto notify_once = [&] {
      this_job::sleep_for(10s);
      changed.notify();
    };
    all_at_once({notify_once, [&] { EXPECT_FALSE(changed.wait_until([&] { return ++looks < 0; }, deadline)); }});
    EXPECT_EQ(looks, 2);
    EXPECT_EQ(this_job::deadline_after({}), deadline);
    EXPECT_EQ(this_job::deadline_after(std::chrono::nanoseconds::max()), no_deadline);
  });
}

TEST(Signal, TheAlarmOfAWaitThatHasEndedWakesNoLaterOne) {
  Runtime runtime({.deterministic = true});
  Signal changed;
  run_job(runtime, [&] {
    start_job(
        runtime, [&] { changed.notify(); }, [](const std::optional<Error>&) {});
    EXPECT_TRUE(changed.wait_past(0, this_job::deadline_after(10ms)));
    const Deadline end = this_job::deadline_after(1s);
    this_job::sleep_for(1s);
    EXPECT_EQ(this_job::deadline_after({}), end);
  });
}

TEST(JobGroup, StopsJobsThatWaitAndStartsNoMore) {
  Runtime runtime({.loops = 2});
  Signal never;
  JobGroup group(runtime);
  std::atomic<int> cancelled = 0;
  const auto wait = [&] {
    const this_job::Cancellable cancellable;
    never.wait_past(0);
  };
  for (int n = 0; n < 50; ++n)
    group.start(wait,
                [&](const std::optional<Error>& error) { cancelled += error && error->is(task_cancelled) ? 1 : 0; });
  group.stop();
  EXPECT_EQ(cancelled, 50);
  EXPECT_FALSE(group.start(wait));
}

}  // namespace

}  // namespace troupe
