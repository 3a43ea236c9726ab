#include <gtest/gtest.h>

#include "tests/simulation/simulation.hpp"

namespace troupe::simulation {
namespace {

TEST(Simulation, KeepsEveryPromiseThroughOverlappingFaults) {
  std::uint64_t acknowledged = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const Outcome outcome = simulate({.seed = seed});
    ASSERT_EQ(outcome.violation, "") << "troupe_simulate --trace --first " << seed;
    acknowledged += outcome.acknowledged;
  }
  EXPECT_GT(acknowledged, 10'000);
}

TEST(Simulation, KeepsThemInALargerCluster) { EXPECT_EQ(simulate({.nodes = 12, .indices = 60}).violation, ""); }

TEST(Simulation, ASeedReplaysExactly) {
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::uint64_t fingerprint = simulate({.seed = seed}).fingerprint;
    EXPECT_EQ(simulate({.seed = seed}).fingerprint, fingerprint);
    EXPECT_NE(simulate({.seed = seed + 1}).fingerprint, fingerprint);
  }
}

TEST(Simulation, NoticesTheBreachOfEachRule) {
  for (const Breach breach :
       {Breach::appointing_demotes, Breach::files_go_when_a_move_begins, Breach::checksums_are_not_verified,
        Breach::noops_prove_nothing, Breach::any_store_is_followed}) {
    std::uint64_t seed = 0;
    while (seed < 1000 && simulate({.seed = seed, .breach = breach}).violation.empty()) ++seed;
    EXPECT_LT(seed, 1000) << "rule " << static_cast<int>(breach);
    EXPECT_EQ(simulate({.seed = seed}).violation, "");
  }
}

}  // namespace

}  // namespace troupe::simulation
