#include "actors/runtime/wake_elsewhere.hpp"

#include <gtest/gtest.h>
#include <sched.h>

#include <algorithm>
#include <thread>

namespace troupe {

TEST(WakeElsewhere, TakesOneCoreFromAThreadUntilItIsAwake) {
  const auto own_cores = [] {
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    return CPU_COUNT(&cores);
  };
  const int all = own_cores();
  std::thread([&] {
    WakeElsewhere elsewhere;
    elsewhere.adopt_this_thread();
    elsewhere.before_waking();
    EXPECT_EQ(own_cores(), std::max(1, all - 1));
    elsewhere.after_waking();
    EXPECT_EQ(own_cores(), all);
  }).join();
}

}  // namespace troupe
