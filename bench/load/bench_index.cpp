#include "bench/load/bench_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace troupe::bench {

BenchIndex::BenchIndex(const Address& server, const Round& round)
    : server_(server),
      round_(round),
      path_(round.indices == 1 ? "/troupe-bench" : "/troupe-bench-*"),
      document_(round.dataset.document) {
  remove_indices();
  Json settings = Json::object({{"number_of_shards", round.shards}, {"number_of_replicas", round.replicas}});
  if (!round.dataset.pipeline.is_null()) {
    call(server_, {"PUT", "/_ingest/pipeline/troupe-bench", round.dataset.pipeline.dump()});
    settings["default_pipeline"] = "troupe-bench";
  }
  const std::string definition = Json::object({{"settings", settings}, {"mappings", round.dataset.mappings}}).dump();
  for (std::uint32_t index = 0; index < round.indices; ++index)
    call(server_, {"PUT", '/' + name_of(index), definition});
  if (round.replicas != 0) call(server_, {"GET", "/_cluster/health" + path_ + "?wait_for_status=green"});
}

std::string BenchIndex::name_of(std::uint64_t index) const {
  return round_.indices == 1 ? "troupe-bench" : fmt::format("troupe-bench-{}", index);
}

Json BenchIndex::ask(std::string method, std::string_view path_rest) const {
  return call(server_, {std::move(method), path_ + std::string(path_rest)});
}

Call BenchIndex::bulk(Draw& draw, std::uint64_t first, std::uint64_t end) const {
  Call request{"POST", round_.indices == 1 ? path_ + "/_bulk" : "/_bulk"};
  for (draw.number = first; draw.number < end; ++draw.number) {
    Json action = Json::object();
    if (round_.indices != 1) action["_index"] = name_of(draw.number * round_.indices / draw.count % round_.indices);
    if (round_.dataset.has_ids) action["_id"] = std::to_string(draw.number);
    request.body.append("{\"index\":").append(action.dump()).append("}\n");
    document_.append(draw, request.body);
    request.body += '\n';
  }
  return request;
}

void BenchIndex::settle(Clock::duration quiet) const {
  const auto is_merging = [&] {
    const Json running = ask("GET", "/_stats/merge")["_all"]["total"]["merges"]["current"];
    return !running.is_null() && running.as_long() != 0;
  };
  // A commit may start a merge, and a merge's result is searched and counted after the next commit and refresh.
  ask("POST", "/_flush");
  for (auto last_merge = Clock::now(); Clock::now() - last_merge < quiet; std::this_thread::sleep_for(quiet / 10)) {
    while (is_merging()) {
      std::this_thread::sleep_for(quiet / 10);
      last_merge = Clock::now();
    }
  }
  ask("POST", "/_flush");
  ask("POST", "/_refresh");
}

double BenchIndex::disk_mb() const {
  return ask("GET", "/_stats/store")["_all"]["primaries"]["store"]["size_in_bytes"].as_double() / (1 << 20);
}

void BenchIndex::remove() const {
  remove_indices();
  if (!round_.dataset.pipeline.is_null()) call(server_, {"DELETE", "/_ingest/pipeline/troupe-bench"});
}

void BenchIndex::remove_indices() const {
  call(server_, {"DELETE", "/troupe-bench,troupe-bench-*?ignore_unavailable=true"});
}

}  // namespace troupe::bench
