#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdio>
#include <fstream>

#include "base/error.hpp"
#include "bench/load/report.hpp"
#include "bench/load/runner.hpp"

namespace troupe::bench {
namespace {

struct BenchOptions {
  std::vector<std::string> scenarios;
  std::vector<std::string> servers;
  std::string out = "bench-results";
  unsigned nodes = 1;
  RunOptions run;
  std::string command;
};

void write_file(const std::filesystem::path& path, const std::string& text) {
  if (!(std::ofstream(path) << text << std::flush)) throw io_error("cannot write [{}]", path.string());
}

/// The scenarios of the files, in groups that can share a load.
std::vector<std::vector<Scenario>> read_groups(const std::vector<std::string>& paths) {
  std::vector<std::vector<Scenario>> groups;
  for (const std::string& path : paths) {
    Scenario scenario = Scenario::read(path);
    const auto group = std::ranges::find_if(groups, [&](const std::vector<Scenario>& others) {
      return scenario.only_times_searches() && others[0].only_times_searches() &&
             scenario.rounds[0].dataset.file == others[0].rounds[0].dataset.file;
    });
    (group == groups.end() ? groups.emplace_back() : *group).push_back(std::move(scenario));
  }
  return groups;
}

/// Returns whether every request was answered as it should be.
bool run_all(const BenchOptions& options) {
  const std::filesystem::path out = options.out;
  std::filesystem::create_directories(out);
  std::vector<Outcome> outcomes;
  bool clean = true;
  for (const std::vector<Scenario>& group : read_groups(options.scenarios)) {
    const std::size_t first = outcomes.size();
    for (const Scenario& scenario : group) outcomes.push_back({scenario});
    // One server at a time, and a fresh one for each load, so that none disturbs another's figures.
    for (const std::string& where : options.servers) {
      Server server(where, out, options.nodes);
      std::size_t at = first;
      for (Run& run : run_scenarios(group, server, options.run)) {
        clean &= std::ranges::all_of(run.rows, [](const Row& row) { return row.error.empty(); });
        outcomes[at++].runs.push_back(std::move(run));
      }
    }
    for (std::size_t at = first; at < outcomes.size(); ++at) std::fputs(text_report(outcomes[at]).c_str(), stdout);
    std::fflush(stdout);
    write_file(out / "results.json", json_report(outcomes).dump() + '\n');
    write_file(out / "report.html", html_report(outcomes, options.command));
  }
  std::fputs(text_summary(outcomes).c_str(), stdout);
  std::printf("\nSee %s and results.json beside it.\n", (out / "report.html").c_str());
  return clean;
}

}  // namespace
}  // namespace troupe::bench

int main(int argc, char** argv) {
  troupe::bench::BenchOptions options;
  for (int i = 0; i < argc; ++i) options.command += std::string(argv[i]) + ' ';
  CLI::App app(
      "Load tests for servers that speak OpenSearch's API. Replaces and deletes the indices [troupe-bench] and "
      "[troupe-bench-*].",
      "troupe-bench");
  app.footer(
      "Example: troupe-bench bench/scenarios/logs.json --server build/release/troupe --server http://127.0.0.1:9201");
  app.add_option("scenarios", options.scenarios, "Scenario files")->required()->check(CLI::ExistingFile);
  app.add_option("--server", options.servers, "A URL, or a troupe binary to start; repeat it to compare")
      ->required()
      ->allow_extra_args(false);
  app.add_option("--nodes", options.nodes, "Start the binary as a cluster of this many processes; needs etcd")
      ->check(CLI::Range(1, 16));
  app.add_option("--scale", options.run.scale, "Multiplies the number of documents")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  app.add_option("--time", options.run.time, "Multiplies the length of each step")
      ->capture_default_str()
      ->check(CLI::PositiveNumber);
  app.add_option("--seed", options.run.seed, "Decides the documents and the searches")->capture_default_str();
  app.add_option("--out", options.out, "The folder for the reports, and for the data of a server that is started")
      ->capture_default_str();
  CLI11_PARSE(app, argc, argv);

  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  try {
    return troupe::bench::run_all(options) ? 0 : 1;
  } catch (const std::exception& failure) {
    std::fprintf(stderr, "\ntroupe-bench: %s\n", failure.what());
    return 1;
  }
}
