#include <fmt/core.h>

#include <CLI/CLI.hpp>

#include "tests/simulation/simulation.hpp"

int main(int argc, char** argv) {
  using namespace troupe::simulation;
  Scenario scenario;
  std::uint64_t seeds = 1;
  int rule = 0;
  CLI::App app("Runs simulated clusters through faults, one for each seed");
  app.add_option("--first", scenario.seed, "The first seed");
  app.add_option("--seeds", seeds, "How many seeds");
  app.add_option("--nodes", scenario.nodes, "How many nodes; by default 3 to 5");
  app.add_option("--indices", scenario.indices, "How many indices; by default 1 or 2");
  app.add_option("--break", rule, "Break this rule of the cluster, to see the checks fail")->check(CLI::Range(1, 5));
  app.add_flag("--trace", scenario.traced, "Print each fault, acknowledgement and change of a placement");
  CLI11_PARSE(app, argc, argv);
  scenario.breach = static_cast<Breach>(rule);

  Outcome total;
  std::uint64_t failed = 0;
  for (const std::uint64_t end = scenario.seed + seeds; scenario.seed < end; ++scenario.seed) {
    const Outcome outcome = simulate(scenario);
    if (!outcome.violation.empty()) fmt::print("seed {}: {}\n", scenario.seed, outcome.violation);
    failed += outcome.violation.empty() ? 0 : 1;
    for (const auto count : {&Outcome::steps, &Outcome::faults, &Outcome::acknowledged, &Outcome::searches,
                             &Outcome::shards, &Outcome::shards_destroyed})
      total.*count += outcome.*count;
  }
  fmt::print(
      "{} of {} seeds failed. {} steps, {} faults, {} operations acknowledged, {} searches; faults destroyed every "
      "whole copy of {} of {} shards.\n",
      failed, seeds, total.steps, total.faults, total.acknowledged, total.searches, total.shards_destroyed,
      total.shards);
  return failed == 0 ? 0 : 1;
}
