#include "bench/load/runner.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <future>
#include <thread>

#include "base/bytes.hpp"
#include "base/error.hpp"
#include "bench/load/text_template.hpp"

namespace troupe::bench {
namespace {

constexpr std::string_view index_path = "/troupe-bench";

Clock::duration from_seconds(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}
double seconds_since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

std::string joined(const std::string& first, const std::string& second) {
  return first.empty() || second.empty() ? first + second : first + " / " + second;
}

class Runner {
 public:
  Runner(const Scenario& scenario, Server& server, const RunOptions& options)
      : scenario_(scenario), server_(server), options_(options), run_{server.name()} {}

  Run run() && {
    for (const Round& round : scenario_.rounds) {
      if (round.nodes && !server_.is_ours()) continue;
      server_.use_nodes(round.nodes);
      round_ = round;
      round_.documents = std::max<std::uint64_t>(1, round.documents * options_.scale);
      load();
      const std::size_t load_row = run_.rows.size() - 1;
      warm_up();
      for (const Step& step : scenario_.steps) {
        if (step.restart && server_.is_ours()) restart(step);
        if (!step.restart && (server_.is_troupe() || !step.troupe_only)) run_step(step, false);
      }
      // Only now: OpenSearch keeps this figure for ten seconds.
      Json stats = ask("GET", "/_stats/store");
      run_.rows[load_row].figures["disk_mb"] =
          stats["_all"]["primaries"]["store"]["size_in_bytes"].as_double() / (1 << 20);
      ask("DELETE", "");
    }
    show_progress("");
    return std::move(run_);
  }

 private:
  Json ask(std::string method, std::string_view path, const Json& body = {}) const {
    return call(server_.address(),
                {std::move(method), fmt::format("{}{}", index_path, path), body.is_null() ? "" : body.dump()});
  }

  void show_progress(const std::string& text) const {
    if (isatty(STDERR_FILENO) != 0) std::fprintf(stderr, "\r\033[K%s", text.c_str());
  }

  void load() {
    ask("DELETE", "?ignore_unavailable=true");
    const Json settings = Json::object({{"number_of_shards", round_.shards}, {"number_of_replicas", round_.replicas}});
    ask("PUT", "", Json::object({{"settings", settings}, {"mappings", scenario_.mappings}}));
    if (round_.replicas != 0) call(server_.address(), {"GET", "/_cluster/health/troupe-bench?wait_for_status=green"});
    written_ = 0;
    run_step({"load", 0, {Stream{.bulk = 2000, .connections = 4}}}, true);
    ask("POST", "/_refresh");
    ask("POST", "/_flush");
    const std::uint64_t count = ask("GET", "/_count")["count"].as_unsigned();
    const Row& row = run_.rows.back();
    if (count != round_.documents)
      throw illegal_state("{} holds {} of {} documents. {}", server_.name(), count, round_.documents, row.error);
  }

  /// Runs every search of the scenario unmeasured, for the page cache and a JVM's compiler.
  void warm_up() {
    Stream all{.connections = 2};
    for (const Step& step : scenario_.steps) {
      for (const Stream& stream : step.streams) {
        if (!stream.hang_up_millis)
          all.searches.insert(all.searches.end(), stream.searches.begin(), stream.searches.end());
      }
    }
    if (all.searches.empty()) return;
    run_step({"warm-up", 10, {all}}, false);
    run_.rows.pop_back();
  }

  void restart(const Step& step) {
    server_.stop();
    const auto start = Clock::now();
    server_.start();
    ask("GET", "/_count");
    run_.rows.push_back({joined(round_.name, step.name), {{"seconds", seconds_since(start)}}});
  }

  double rate_of(const Stream& stream) const {
    if (stream.rate_of.empty()) return stream.rate;
    const Row* earlier = run_.find(joined(round_.name, stream.rate_of));
    if (earlier == nullptr)
      throw illegal_argument("no row [{}] comes before the stream that refers to it", stream.rate_of);
    return std::max(1.0, stream.rate * earlier->figures.at("per_second"));
  }

  /// With `loading`, it ends when the round's documents are written.
  Row run_stream(const Step& step, const Stream& stream, bool loading) {
    const std::string name = joined(step.name, stream.name);
    // Streams of the same name draw the same requests in every step, so that steps can be compared.
    Draw draw{std::mt19937_64(hash_bytes(step.name == "warm-up" ? step.name : stream.name, options_.seed)), 0,
              round_.documents};
    const std::vector<TextTemplate> searches(stream.searches.begin(), stream.searches.end());
    const TextTemplate document(scenario_.document);
    Tally tally;
    Traffic traffic{.connections = stream.connections, .rate = rate_of(stream)};
    if (!loading) traffic.duration = from_seconds(step.seconds * options_.time);
    if (stream.hang_up_millis) traffic.patience = from_seconds(*stream.hang_up_millis / 1000);
    traffic.take_reply = [&](const Reply& reply) {
      tally.add(reply);
      ++replies_;
    };
    traffic.next_call = [&]() -> std::optional<Call> {
      Call next{"POST", fmt::format("{}/_search?request_cache=false{}{}", index_path, stream.params.empty() ? "" : "&",
                                    stream.params)};
      if (stream.bulk == 0) searches[draw.engine() % searches.size()].append(draw, next.body);
      for (std::uint32_t i = 0; i < stream.bulk && (!loading || written_ < round_.documents); ++i) {
        next.target = fmt::format("{}/_bulk", index_path);
        next.body += "{\"index\":{}}\n";
        draw.number = written_++;
        document.append(draw, next.body);
        next.body += '\n';
      }
      return next.body.empty() ? std::nullopt : std::optional(std::move(next));
    };
    const auto start = Clock::now();
    const std::uint64_t written_before = written_;
    traffic.run(server_.address());
    const auto elapsed = loading ? Clock::now() - start : std::max(traffic.duration, Clock::now() - start);
    Row row = tally.finish(joined(round_.name, name), elapsed);
    if (stream.bulk != 0)
      row.figures["docs_per_second"] = (written_ - written_before) / std::chrono::duration<double>(elapsed).count();
    return row;
  }

  /// A step without streams watches the server at rest. The server's figures go to each of the step's rows.
  void run_step(const Step& step, bool loading) {
    const auto before = server_.usage();
    const auto start = Clock::now();
    replies_ = 0;
    std::vector<std::future<Row>> streams;
    for (const Stream& stream : step.streams)
      streams.push_back(std::async(std::launch::async, [&] { return run_stream(step, stream, loading); }));
    if (streams.empty()) {
      streams.push_back(std::async(std::launch::async, [&] {
        std::this_thread::sleep_for(from_seconds(step.seconds * options_.time));
        return Row{joined(round_.name, step.name)};
      }));
    }
    const std::size_t first_sample = run_.memory.size();
    for (std::future<Row>& stream : streams) {
      while (stream.wait_for(std::chrono::milliseconds(500)) != std::future_status::ready) {
        sample();
        const std::string done = loading ? fmt::format("{} of {} documents", written_.load(), round_.documents)
                                         : fmt::format("{} replies", replies_.load());
        show_progress(fmt::format("{} on {}: {}, {:.0f} s, {}", scenario_.name, server_.name(),
                                  joined(round_.name, step.name), seconds_since(start), done));
      }
    }
    const auto after = sample();
    for (std::future<Row>& stream : streams) {
      Row& row = run_.rows.emplace_back(stream.get());
      if (before && after) row.figures["cpu_seconds"] = after->cpu_seconds - before->cpu_seconds;
      if (before && after && streams.size() == 1 && row.figure("answered") > 0)
        row.figures["cpu_us_each"] = row.figures["cpu_seconds"] * 1e6 / row.figures["answered"];
      for (std::size_t i = first_sample; i < run_.memory.size(); ++i)
        row.figures["memory_mb"] = std::max(row.figures["memory_mb"], run_.memory[i].second);
    }
  }

  std::optional<Server::Usage> sample() {
    const auto usage = server_.usage();
    if (usage) run_.memory.emplace_back(seconds_since(began_), usage->memory_mb);
    return usage;
  }

  const Scenario& scenario_;
  Server& server_;
  RunOptions options_;
  Run run_;
  Round round_;
  Clock::time_point began_ = Clock::now();
  std::atomic<std::uint64_t> written_ = 0;
  std::atomic<std::uint64_t> replies_ = 0;
};

}  // namespace

Run run_scenario(const Scenario& scenario, Server& server, const RunOptions& options) {
  return Runner(scenario, server, options).run();
}

}  // namespace troupe::bench
