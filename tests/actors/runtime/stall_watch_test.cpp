#include "actors/runtime/stall_watch.hpp"

#include <gmock/gmock.h>

#include <future>
#include <thread>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>

#include "actors/runtime/job.hpp"

namespace troupe {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;

class Stalls : public testing::Test {
 protected:
  Stalls() { StallWatch::set_threshold(50ms); }
  ~Stalls() override { StallWatch::set_threshold({}); }

  /// The log of a runtime in which `work` is done.
  static std::string log_of(const std::function<void(Runtime&)>& work) {
    testing::internal::CaptureStdout();
    {
      Runtime runtime({.loops = 1});
      work(runtime);
    }
    return testing::internal::GetCapturedStdout();
  }
};

[[gnu::noinline]] void hold_until_reported() {
  const std::uint64_t before = StallWatch::stall_count();
  while (StallWatch::stall_count() == before) continue;
}

constexpr const char* stall_report =
    "warning an event loop is stalled: one turn has used 50 ms.*at troupe::.*hold_until_reported.*"
    "the stall has ended, after [0-9]+ ms";

TEST_F(Stalls, ASliceIsLoggedWithItsStackAndLength) {
  EXPECT_THAT(log_of([](Runtime& runtime) { run_job(runtime, hold_until_reported); }), ContainsRegex(stall_report));
}

TEST_F(Stalls, SoIsAHandlerOfASocket) {
  const auto hold_in_handler = [](Runtime& runtime) {
    std::packaged_task<void()> hold(hold_until_reported);
    const std::future<void> done = hold.get_future();
    boost::asio::post(runtime.loop(0), std::move(hold));
    done.wait();
  };
  EXPECT_THAT(log_of(hold_in_handler), ContainsRegex(stall_report));
}

TEST_F(Stalls, ManyShortTurnsAndAWaitAreNone) {
  const std::uint64_t before = StallWatch::stall_count();
  StallWatch watch;
  for (const std::clock_t end = std::clock() + CLOCKS_PER_SEC / 5; std::clock() < end;) watch.end_turn();
  std::this_thread::sleep_for(200ms);
  watch.end_turn();
  EXPECT_EQ(StallWatch::stall_count(), before);
}

}  // namespace
}  // namespace troupe
