#include "actors/services/search/search_queue.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "actors/runtime/job.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/jobs.hpp"

namespace troupe {
namespace {

constexpr std::chrono::hours endless_patience(1);

void nap() { this_job::sleep_for(std::chrono::milliseconds(1)); }

TEST(SearchQueue, OnlySoManyWorkAtOnceAndAllFinish) {
  Runtime runtime({.loops = 2});
  const auto queue = std::make_shared<SearchQueue>(3, endless_patience);
  std::atomic<int> working = 0;
  std::atomic<int> finished = 0;
  const auto search = [&] {
    SearchQueue::Place place(*queue, 100);
    place.await_turn();
    EXPECT_LE(++working, 3);
    nap();
    --working;
    ++finished;
  };
  run_job(runtime, [&] { all_at_once(std::vector<std::function<void()>>(100, search)); });
  EXPECT_EQ(finished, 100);
}

TEST(SearchQueue, TurnsFollowTheOrderOfArrival) {
  Runtime runtime({.deterministic = true});
  const auto queue = std::make_shared<SearchQueue>(1, endless_patience);
  int arrivals = 0;
  std::vector<int> order;
  const auto search = [&] {
    SearchQueue::Place place(*queue, 5);
    const int number = arrivals++;
    place.await_turn();
    nap();
    order.push_back(number);
  };
  run_job(runtime, [&] { all_at_once(std::vector<std::function<void()>>(5, search)); });
  EXPECT_THAT(order, testing::ElementsAre(0, 1, 2, 3, 4));
}

TEST(SearchQueue, ASlowSearchGivesUpItsTurnButStillCounts) {
  Runtime runtime({.loops = 1});
  const auto queue = std::make_shared<SearchQueue>(1, std::chrono::milliseconds(5));
  run_job(runtime, [&] {
    SearchQueue::Place slow(*queue, 2);
    slow.await_turn();
    SearchQueue::Place next(*queue, 2);
    next.await_turn();
    EXPECT_THAT(test::error_of([&] { const SearchQueue::Place third(*queue, 2); }), testing::StartsWith("429"));
  });
}

TEST(SearchQueue, ASearchThatIsCancelledWhileItWaitsLeavesItsPlace) {
  Runtime runtime({.deterministic = true});
  const auto queue = std::make_shared<SearchQueue>(1, endless_patience);
  run_job(runtime, [&] {
    const SearchQueue::Place first(*queue, 2);
    std::optional<Error> outcome;
    const auto search = [&] {
      const this_job::Cancellable cancellable;
      SearchQueue::Place(*queue, 2).await_turn();
      ADD_FAILURE() << "it was given a turn";
    };
    const JobHandle second =
        start_job(runtime, search, [&](std::optional<Error> error) { outcome = std::move(error); });
    nap();
    second.cancel("enough");
    while (!outcome) nap();
    EXPECT_EQ(outcome->type, "task_cancelled_exception");
    EXPECT_EQ(test::error_of([&] { const SearchQueue::Place third(*queue, 2); }), "no error");
  });
}

}  // namespace
}  // namespace troupe
