#pragma once

#include <gmock/gmock.h>

#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/send.hpp>

#include "actors/runtime/job_actor.hpp"
#include "actors/services/search/search_plan.hpp"
#include "actors/services/search/shard_choice.hpp"
#include "actors/shards/readers/deputy.hpp"
#include "actors/shards/readers/node_tasks.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "index/shard/copy_role.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {

constexpr std::uint32_t pipeline_shards = 3;
/// The node of each shard, a letter for each. A dot is the coordinator's.
constexpr std::array pipeline_layouts{"...", ".bb", "bbb", "bc."};

/// Each shard has six small segments. Shard 0 holds the newest documents, and those that score best.
inline std::deque<test::TestIndex>& pipeline_indices() {
  static std::deque<test::TestIndex> indices;
  for (test::Random random(1); indices.size() < pipeline_shards;) {
    test::TestIndex& index =
        indices.emplace_back(R"({"properties": {"text": {"type": "text"}, "tag": {"type": "keyword"}}})");
    const bool best = indices.size() == 1;
    for (int n = 0; n < 2400; ++n) {
      std::string text = random.chance(0.3) ? "rare" : "plain";
      for (auto count = best ? random.between(0, 30) : random.between(12, 30); count > 0; --count) text += " common";
      index.add(
          Json::object({{"text", text}, {"time", random.below(1000) + (best ? 900 : 0)}, {"tag", random.word(1, 1)}})
              .dump());
      if (n % 400 == 399) index.end_segment();
    }
  }
  return indices;
}

class Idler final : public caf::event_based_actor {
 public:
  using caf::event_based_actor::event_based_actor;
  caf::behavior make_behavior() override {
    return {[this](CancelAtom) { quit(); }};
  }
};

/// Other nodes in the same actor system: real deputies, and remarks that are counted in the place of a wire.
class PipelineNodes final : public ShardRoutes {
 public:
  explicit PipelineNodes(caf::actor_system& system) : system_(system) {}

  bool choose_again(ShardTarget& target) const override {
    if (moved_to.empty()) return false;
    target.copies = std::exchange(moved_to, {});
    return true;
  }

  Voice converse(const std::string& node, Voice coordinator) const override {
    const auto find_reader = [this, node](const ShardAddress& address) -> Result<ReaderActor> {
      const auto found = readers.find({node, address.shard});
      if (found == readers.end()) return no_shard_available("not here");
      return found->second;
    };
    const auto ends = std::make_shared<Ends>(Ends{std::move(coordinator)});
    ends_.push_back(ends);
    ends->deputy = spawn_deputy(system_, carry(ends, &Ends::coordinator, replies), find_reader);
    return carry(ends, &Ends::deputy, requests);
  }

  /// As a link and a port do when their connection ends.
  void cut() {
    for (const auto& ends : std::exchange(ends_, {})) *ends = {};
  }

  std::map<std::pair<std::string, std::uint32_t>, ReaderActor> readers;
  mutable std::vector<ShardTarget::Copy> moved_to;
  mutable int requests = 0;
  mutable int replies = 0;

 private:
  struct Ends {
    Voice coordinator;
    Voice deputy;
  };

  static Voice carry(std::shared_ptr<Ends> ends, Voice Ends::*to, int& count) {
    return Voice([ends = std::move(ends), to, &count](Remark remark) {
      ++count;
      ((*ends).*to).say(std::move(remark));
    });
  }

  caf::actor_system& system_;
  mutable std::vector<std::shared_ptr<Ends>> ends_;
};

/// Real coordinator, deputy, query and helper actors, whose messages are delivered in an order that a seed chooses.
/// Every checkpoint ends a slice.
class Pipeline : public testing::Test {
 protected:
  explicit Pipeline(bool shares = false) : runtime_({.slice = {}, .deterministic = true, .always_shares = shares}) {}
  ~Pipeline() override { caf::anon_send(owner_, CancelAtom::value); }

  ShardTarget::Copy copy_of(Result<ReaderSource> source) {
    readers_.push_back(open_context(runtime_.system(), std::move(source), owner_.address(), {}));
    return {caf::actor_cast<ReaderActor>(readers_.back()), "node"};
  }

  ShardTarget::Copy copy_on(char node, std::uint32_t shard) {
    ShardTarget::Copy copy =
        copy_of(ReaderSource{pipeline_indices()[shard].reader(), std::make_shared<SearchCounters>(), "node"});
    scheduler().run();
    idle_actors_ = runtime_.actor_count();
    if (node == '.') return copy;
    nodes_.readers[{{node}, shard}] = copy.reader;
    return {.node = {node}, .is_remote = true};
  }

  SearchPlan plan(std::string_view body, SearchOptions options = {}, std::string_view layout = "...") {
    options.allow_partial_results = options.allow_partial_results.value_or(false);
    SearchPlan plan{
        .request = SearchRequest::parse({Json::parse(body)}, &context_), .options = options, .routes = &nodes_};
    plan.account = std::make_shared<MemoryAccount>(runtime_.request_memory());
    for (std::uint32_t shard = 0; shard < pipeline_shards; ++shard)
      plan.shards.push_back({pipeline_indices()[shard].reader().index, shard, {copy_on(layout[shard], shard)}});
    return plan;
  }

  /// As the actors of idle shards let a search do.
  static SearchPlan without_asking_readers(SearchPlan plan) {
    for (ShardTarget& target : plan.shards) {
      target.copies[0].source = std::make_shared<ReaderSource>(
          ReaderSource{pipeline_indices()[target.shard].reader(), std::make_shared<SearchCounters>(), "node"});
    }
    return plan;
  }

  JobHandle start(const SearchPlan& plan) {
    outcome_.reset();
    nodes_.requests = nodes_.replies = 0;
    const auto body = [this, plan] {
      const this_job::Cancellable cancellable;
      outcome_ = ask<SearchResult>(spawn_coordinator(runtime_.system(), plan), RunSearch{});
    };
    return start_job(runtime_, body, [this](std::optional<Error> error) {
      if (error) outcome_ = std::move(*error);
    });
  }

  /// Delivers up to `most` messages, and returns their number.
  std::size_t deliver(std::size_t most = SIZE_MAX) {
    std::size_t count = 0;
    for (auto& jobs = scheduler().jobs; count < most && !jobs.empty(); ++count) {
      std::swap(jobs.front(), jobs[random_.below(jobs.size())]);
      scheduler().run_once();
    }
    return count;
  }

  SearchResult search(const SearchPlan& plan) {
    start(plan);
    deliver();
    EXPECT_EQ(runtime_.actor_count(), idle_actors_);
    return outcome_.value().value_or_throw();
  }

  static std::string answer(const SearchResult& result) {
    JsonWriter out;
    result.write_hits(out, false);
    return out.take() + result.aggregations;
  }

  static std::int64_t sum_over_shards(const SearchResult& result, const std::function<std::int64_t(Json&)>& figure) {
    std::int64_t sum = 0;
    for (Json profile = Json::parse(result.profile); Json & shard : profile["shards"].items()) sum += figure(shard);
    return sum;
  }

  caf::scheduler::test_coordinator& scheduler() {
    return static_cast<caf::scheduler::test_coordinator&>(runtime_.system().scheduler());
  }

  test::Random random_{2};
  test::PlainParseContext context_;
  std::optional<Result<SearchResult>> outcome_;
  Runtime runtime_;
  caf::actor owner_ = runtime_.system().spawn<Idler>();
  std::vector<caf::strong_actor_ptr> readers_;
  PipelineNodes nodes_{runtime_.system()};
  std::size_t idle_actors_ = 0;
};

}  // namespace troupe
