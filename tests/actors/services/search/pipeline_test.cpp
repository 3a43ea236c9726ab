#include <gmock/gmock.h>

#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/send.hpp>

#include "actors/runtime/job_actor.hpp"
#include "actors/services/search/request_cache.hpp"
#include "actors/services/search/search_plan.hpp"
#include "actors/services/search/search_weight.hpp"
#include "actors/services/search/shard_choice.hpp"
#include "actors/shards/readers/deputy.hpp"
#include "actors/shards/readers/node_tasks.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "index/shard/copy_role.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

constexpr std::uint32_t pipeline_shards = 3;
/// The node of each shard, a letter for each. A dot is the coordinator's.
constexpr std::array pipeline_layouts{"...", ".bb", "bbb", "bc."};

/// Each shard has six small segments. Shard 0 holds the newest documents, and those that score best.
std::deque<test::TestIndex>& pipeline_indices() {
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

TEST_F(Pipeline, LimitsInMidQuerySaveWorkAndNeverChangeTheAnswer) {
  const auto visited = [](Json& shard) { return shard["docs_visited"].as_long(); };
  const auto heard_in_mid_query = [](Json& shard) {
    return std::ranges::count_if(shard["bounds"].items(),
                                 [](Json& bound) { return bound["docs_visited"].as_long() > 0; });
  };
  for (
      const char* body : {
          R"({"profile": true, "query": {"match": {"text": "rare"}}, "track_total_hits": 50})",
          R"({"profile": true, "sort": [{"time": "desc"}, "tag"], "from": 3, "track_total_hits": false})",
          R"({"profile": true, "sort": {"time": "desc"}, "aggs": {"tags": {"terms": {"field": "tag"}}}})",
          R"({"profile": true, "size": 0, "query": {"match_phrase": {"text": "rare common"}}, "track_total_hits": 500})",
      }) {
    SCOPED_TRACE(body);
    const SearchResult alone = search(plan(body, {.bounds = false}));
    const SearchPlan sharing = plan(body);
    constexpr int orders = 15;
    std::int64_t work = 0;
    std::int64_t heard = 0;
    for (int order = 0; order < orders; ++order) {
      const SearchResult shared = search(sharing);
      ASSERT_EQ(answer(shared), answer(alone));
      work += sum_over_shards(shared, visited);
      heard += sum_over_shards(shared, heard_in_mid_query);
    }
    EXPECT_GT(heard, 0);
    EXPECT_LT(work, orders * sum_over_shards(alone, visited));
  }
}

TEST_F(Pipeline, ShardsThatCannotReachThePageAreSkipped) {
  const char* const body = R"({"sort": {"time": "desc"}, "track_total_hits": 100, "profile": true})";
  const SearchResult one_by_one = search(plan(body, {.max_concurrent_shard_requests = 1}));
  EXPECT_EQ(sum_over_shards(one_by_one, [](Json&) { return 1; }), 1);
  EXPECT_EQ(answer(one_by_one), answer(search(plan(body, {.bounds = false}))));
}

TEST_F(Pipeline, ACancelAtAnyMomentLeavesNoActorAndNoMemory) {
  for (const char* layout : {"...", ".bb"}) {
    const SearchPlan searched =
        plan(R"({"query": {"match": {"text": "rare"}}, "aggs": {"tags": {"terms": {"field": "tag", "size": 2}}}})",
             {.global_statistics = true}, layout);
    start(searched);
    const std::size_t whole = deliver();
    int cancelled = 0;
    for (std::size_t moment = 0; moment < whole; moment += 1 + whole / 40) {
      const JobHandle job = start(searched);
      deliver(moment);
      job.cancel("gone");
      deliver();
      ASSERT_EQ(runtime_.actor_count(), idle_actors_) << moment;
      ASSERT_EQ(searched.account.use_count(), 1) << moment;
      cancelled += outcome_->ok() ? 0 : 1;
    }
    EXPECT_GT(cancelled, 20);
  }
}

TEST_F(Pipeline, WhereTheShardsAreNeverChangesTheAnswer) {
  for (const char* body : {
           R"({"query": {"match": {"text": "rare"}}, "track_total_hits": 50})",
           R"({"sort": ["tag"], "size": 20, "_source": ["time"]})",
           R"({"sort": [{"time": "desc"}, "tag"], "from": 3, "track_total_hits": false})",
           R"({"sort": "time", "docvalue_fields": ["tag"], "track_total_hits": false})",
           R"({"query": {"match": {"text": "nowhere"}}})",
           R"({"collapse": {"field": "tag"}, "sort": "time"})",
           R"({"size": 2, "aggs": {"tags": {"terms": {"field": "tag", "size": 2, "shard_size": 2}}}})",
       }) {
    const std::string expected = answer(search(plan(body, {.bounds = false})));
    for (const char* layout : pipeline_layouts) {
      for (const std::uint32_t at_once : {1, 5}) {
        EXPECT_EQ(answer(search(plan(body, {.max_concurrent_shard_requests = at_once}, layout))), expected)
            << body << " on " << layout;
      }
    }
  }
}

TEST_F(Pipeline, EachPhaseIsOneMessageToEachNodeAndOneBack) {
  const auto messages = [&](const char* body, const char* layout, bool global_statistics = false) {
    search(plan(body, {.global_statistics = global_statistics, .bounds = false}, layout));
    return std::pair(nodes_.requests, nodes_.replies);
  };
  EXPECT_EQ(messages(R"({"size": 0})", "bbb"), std::pair(1, 1));
  EXPECT_EQ(messages(R"({"size": 0})", "bcc"), std::pair(2, 2));
  // A small page comes with the query, and a larger one is a phase of its own.
  EXPECT_EQ(messages(R"({"sort": "tag"})", "bbb"), std::pair(1, 1));
  EXPECT_EQ(messages(R"({"sort": "tag", "size": 300})", "bbb"), std::pair(2, 2));
  EXPECT_EQ(messages(R"({"sort": "tag", "size": 300})", "bcc", true), std::pair(6, 6));
  // A node without a winner is only told to let go.
  EXPECT_EQ(messages(R"({"sort": {"time": "desc"}, "size": 30})", ".bb"), std::pair(2, 1));
}

TEST_F(Pipeline, TheCacheCostsARoundOfItsOwnOnlyWhenItsAnswerIsStale) {
  RequestCache cache(1 << 20);
  SearchPlan searched = plan(R"({"size": 0})", {}, ".bb");
  searched.cache = &cache;
  const auto total_and_requests = [&] {
    const std::uint64_t total = search(searched).total->value;
    return fmt::format("{} in {}", total, nodes_.requests);
  };
  EXPECT_EQ(total_and_requests(), "7200 in 1");
  EXPECT_EQ(total_and_requests(), "7200 in 1");

  ShardReader emptied = pipeline_indices()[1].reader();
  emptied.snapshot = std::make_shared<Snapshot>(std::vector<SegmentView>());
  nodes_.readers[{"b", 1}] = copy_of(ReaderSource{emptied, std::make_shared<SearchCounters>(), "node"}).reader;
  ++idle_actors_;
  EXPECT_EQ(total_and_requests(), "4800 in 2");
  EXPECT_EQ(total_and_requests(), "4800 in 1");
}

TEST_F(Pipeline, LimitsCrossToANodeOnlyWhileItsQueriesRunLong) {
  search(plan(R"({"query": {"term": {"text": "nowhere"}}})", {}, ".b."));
  EXPECT_EQ(nodes_.requests, 1);

  // Only shard 0 has times above 1000.
  const SearchPlan slow =
      plan(R"({"profile": true, "sort": {"time": "desc"}, "aggs": {"t": {"sum": {"script": "doc['time'].value"}}}})",
           {}, ".bb");
  const auto hears_of_shard_0 = [](Json& shard) {
    return std::ranges::any_of(shard["bounds"].items(), [](Json& bound) {
      return bound["docs_visited"].as_long() > 0 && bound["bottom"].items().at(0).as_long() > 1000;
    });
  };
  std::int64_t heard = 0;
  for (int order = 0; order < 10; ++order) {
    heard = std::max(heard, sum_over_shards(search(slow), hears_of_shard_0));
    EXPECT_LE(nodes_.requests, nodes_.replies + 1);
  }
  EXPECT_EQ(heard, 3);
}

TEST_F(Pipeline, ANodeThatIsLostAtAnyMomentLeavesItsShardsToOtherCopies) {
  for (const char* body : {R"({"sort": {"time": "desc"}})",
                           R"({"aggs": {"tags": {"terms": {"field": "tag", "size": 2, "shard_size": 2}}}})"}) {
    SearchPlan searched = plan(body, {.global_statistics = true}, "bb.");
    for (const std::uint32_t shard : {0, 1}) searched.shards[shard].copies.push_back(copy_on("c."[shard], shard));
    const std::string expected = answer(search(searched));
    start(searched);
    const std::size_t whole = deliver();
    for (std::size_t moment = 0; moment < whole; moment += 1 + whole / 25) {
      start(searched);
      deliver(moment);
      nodes_.cut();
      deliver();
      ASSERT_EQ(answer(outcome_.value().value_or_throw()), expected) << moment;
      ASSERT_EQ(runtime_.actor_count(), idle_actors_) << moment;
    }
  }
}

TEST_F(Pipeline, AReaderThatQuitsWithTheQueryInItsMailboxIsRetried) {
  for (const char* layout : {"...", "bbb"}) {
    SearchPlan searched = plan(R"({"size": 0})", {}, layout);
    searched.shards[1].copies.push_back(copy_on('c', 1));
    for (std::size_t moment = 0; moment < 20; ++moment) {
      searched.shards[1].copies[0] = copy_on(layout[1], 1);
      start(searched);
      deliver(moment);
      caf::anon_send_exit(readers_.back(), caf::exit_reason::user_shutdown);
      deliver();
      ASSERT_EQ(outcome_.value().value_or_throw().total->value, 7200) << moment;
    }
  }
}

TEST_F(Pipeline, AShardThatHasMovedIsLookedForAgain) {
  const SearchPlan searched = plan(R"({"size": 0})", {}, "bbb");
  nodes_.readers.erase({"b", 2});
  nodes_.moved_to = {copy_on('c', 2)};
  EXPECT_EQ(search(searched).total->value, 7200);
  EXPECT_THAT([&] { search(searched); }, testing::ThrowsMessage<Error>("Partial shards failure"));
}

TEST_F(Pipeline, LightSearchesGatherOnFewNodesUntilHeavyOnesCome) {
  const auto on = [](std::string_view nodes, std::string preference = {}) {
    ShardTarget target{.preference = std::move(preference)};
    for (const char node : nodes) target.copies.push_back({.node = {node}, .is_remote = node != '.'});
    return target;
  };
  std::vector targets{on("b."), on("cb"), on("bc"), on("b.", "mine"), on("d."), on("")};
  targets[4].copies[1].is_fallback = true;
  gather_on_few_nodes(targets);
  std::string orders;
  for (const ShardTarget& target : targets) {
    for (const ShardTarget::Copy& copy : target.copies) orders += copy.node;
    orders += ' ';
  }
  EXPECT_EQ(orders, ".b cb cb b. d.  ");

  SearchWeight weight;
  const SearchRequestPtr small = plan("{}").request;
  EXPECT_TRUE(weight.is_light(*small));
  EXPECT_FALSE(weight.is_light(*plan(R"({"size": 1000})").request));
  weight.note(100'000);
  EXPECT_FALSE(weight.is_light(*small));
  for (int i = 0; i < 10; ++i) weight.note(4);
  EXPECT_TRUE(weight.is_light(*small));
}

TEST_F(Pipeline, ATimeoutGivesWhatWasFoundAndADeadlineNothing) {
  const auto expire = [&](const SearchPlan& searched) {
    start(searched);
    deliver(25);
    scheduler().advance_time(std::chrono::seconds(1));
    deliver();
    EXPECT_EQ(runtime_.actor_count(), idle_actors_);
    return *outcome_;
  };
  const SearchResult partial =
      expire(plan(R"({"timeout": "1s", "query": {"match": {"text": "common rare"}}})")).value_or_throw();
  EXPECT_TRUE(partial.timed_out);
  EXPECT_LT(partial.total->value, 7000);
  const SearchResult remote =
      expire(plan(R"({"timeout": "1s", "query": {"match": {"text": "common rare"}}})", {}, "bbb")).value_or_throw();
  EXPECT_TRUE(remote.timed_out);
  EXPECT_LT(remote.total->value, 7000);
  EXPECT_EQ(expire(plan("{}", {.cancel_after = std::chrono::seconds(1)})).error->type, "task_cancelled_exception");
}

TEST_F(Pipeline, ALostShardIsRetriedOrFailsTheSearchUnlessPartsAreWanted) {
  const char* const body = R"({"sort": {"time": "desc"}, "track_total_hits": true})";
  const ShardTarget::Copy broken = copy_of(corrupt_index("damaged"));
  SearchPlan searched = plan(body);
  const std::string whole = answer(search(searched));
  searched.shards[0].copies.insert(searched.shards[0].copies.begin(), broken);
  EXPECT_EQ(answer(search(searched)), whole);

  searched.shards[0].copies.pop_back();
  EXPECT_THAT([&] { search(searched); }, testing::ThrowsMessage<Error>("Partial shards failure"));
  searched.options.allow_partial_results = true;
  const SearchResult partial = search(searched);
  EXPECT_EQ(partial.failures.at(0).error.reason, "damaged");
  EXPECT_EQ(partial.total->value, 4800);
}

TEST_F(Pipeline, AShardThatFailsAfterItShapedTheBoundsTakesThemAlong) {
  // Only shard 0 has such times, so it fails in the fetch, when the others have long dropped their hits.
  SearchPlan searched = plan(
      R"({"sort": {"time": "desc"}, "script_fields": {"x": {"script": "1 / (1999 / (doc['time'].value + 1000)) + 0"}}})",
      {.allow_partial_results = true});
  const SearchResult partial = search(searched);
  EXPECT_EQ(partial.failures.size(), 1);
  searched.shards.erase(searched.shards.begin());
  EXPECT_EQ(answer(partial), answer(search(searched)));
}

TEST_F(Pipeline, ShardsThatShowTheirSnapshotsGiveTheSameAnswer) {
  for (const char* body :
       {R"({"sort": {"time": "desc"}, "track_total_hits": 100})",
        R"({"query": {"range": {"time": {"gt": 1200}}}, "aggs": {"t": {"terms": {"field": "tag"}}}})",
        R"({"query": {"match": {"text": "rare"}}})"}) {
    for (const bool global_statistics : {false, true}) {
      const SearchPlan asking = plan(
          body,
          {.global_statistics = global_statistics, .max_concurrent_shard_requests = 1, .pre_filter_shard_size = 1});
      const SearchResult expected = search(asking);
      const SearchResult found = search(without_asking_readers(asking));
      EXPECT_EQ(answer(found), answer(expected)) << body;
      EXPECT_EQ(found.skipped_shards, expected.skipped_shards) << body;
    }
  }
  const SearchPlan refused = plan(R"({"query": {"term": {"time": "x"}}})", {.pre_filter_shard_size = 1});
  EXPECT_THAT([&] { search(without_asking_readers(refused)); }, testing::ThrowsMessage<Error>("all shards failed"));
}

/// Every query and fetch calls for helpers.
class HelpedPipeline : public Pipeline {
 protected:
  HelpedPipeline() : Pipeline(true) {}

  SearchPlan helped_plan(std::string_view body, std::size_t shards) {
    SearchPlan searched = plan(body);
    searched.shards.resize(shards);
    searched.aggregating_parts = searched.request->aggregates_in_parts ? 3 : 1;
    return searched;
  }

  /// A node that is short of memory calls for none.
  SearchResult search_alone(SearchPlan searched) {
    searched.account = nullptr;
    searched.aggregating_parts = 1;
    runtime_.request_memory().set_limit(0);
    SearchResult result = search(searched);
    runtime_.request_memory().set_limit(PTRDIFF_MAX);
    return result;
  }

  /// Returns how many actors it has had at once.
  std::size_t run_counting_actors(const SearchPlan& searched) {
    std::size_t most = 0;
    for (start(searched); deliver(1) != 0;) most = std::max(most, runtime_.actor_count() - idle_actors_);
    return most;
  }
};

TEST_F(HelpedPipeline, HelpersNeverChangeAnAggregation) {
  const std::string below =
      R"("aggs": {"first": {"top_hits": {"size": 2, "sort": "tag"}}, "sum": {"sum": {"field": "time"}},
      "tags": {"terms": {"field": "tag", "size": 2}}, "times": {"cardinality": {"field": "time", "precision_threshold": 50}}})";
  for (const std::string& aggregation : std::vector<std::string>{
           R"("terms": {"field": "tag", "size": 3}, )" + below,
           R"("terms": {"field": "time", "size": 4, "order": {"sum": "desc"}}, )" + below,
           R"("terms": {"field": "time", "order": {"_count": "asc"}, "min_doc_count": 2})",
           R"("rare_terms": {"field": "time"})",
           R"("multi_terms": {"terms": [{"field": "tag"}, {"field": "time"}]})",
           R"("composite": {"size": 4, "sources": [{"tag": {"terms": {"field": "tag"}}}]}, )" + below,
           R"("histogram": {"field": "time", "interval": 300}, )" + below,
           R"("range": {"field": "time", "ranges": [{"to": 1000}, {"from": 950}]}, )" + below,
           R"("filters": {"filters": [{"match": {"text": "common"}}, {"term": {"tag": "b"}}]}, )" + below,
           R"("extended_stats": {"script": "doc['time'].value / 7.0"})",
           R"("top_hits": {"size": 9})",
           // These are not divided.
           R"("terms": {"field": "tag", "min_doc_count": 0})",
           R"("percentiles": {"field": "time", "tdigest": {"compression": 5}})",
           R"("significant_terms": {"field": "tag"})",
           R"("sampler": {"shard_size": 20}, )" + below,
           R"("global": {}, )" + below,
       }) {
    SCOPED_TRACE(aggregation);
    for (const std::size_t shards : {1, 2}) {
      const SearchPlan searched = helped_plan(
          R"({"size": 3, "query": {"match": {"text": "rare"}}, "aggs": {"a": {)" + aggregation + "}}}", shards);
      const std::string expected = answer(search_alone(searched));
      for (int order = 0; order < 3; ++order) {
        // The job, the coordinator and the query actors.
        EXPECT_EQ(run_counting_actors(searched) > 2 + shards, searched.request->aggregates_in_parts);
        ASSERT_EQ(answer(outcome_.value().value_or_throw()), expected);
      }
    }
  }
}

TEST_F(HelpedPipeline, HelpersTradeLimitsWithOtherShardsAndKeepTheAnswer) {
  for (const char* body : {R"({"query": {"match": {"text": "rare"}}, "track_total_hits": 900, "size": 40})",
                           R"({"sort": [{"time": "desc"}, "tag"], "from": 3, "track_total_hits": true})"}) {
    const SearchPlan searched = helped_plan(body, pipeline_shards);
    const std::string expected = answer(search_alone(searched));
    for (int order = 0; order < 10; ++order) ASSERT_EQ(answer(search(searched)), expected) << body;
  }
}

TEST_F(HelpedPipeline, ACancelOrATimeoutAtAnyMomentEndsTheHelpers) {
  const SearchPlan searched = helped_plan(
      R"({"timeout": "1s", "size": 30, "query": {"match": {"text": "rare"}}, "aggs": {"t": {"terms": {"field": "tag"}}}})",
      1);
  start(searched);
  const std::size_t whole = deliver();
  for (std::size_t moment = 0; moment < whole; moment += 1 + whole / 60) {
    const JobHandle job = start(searched);
    deliver(moment);
    const bool cancels = random_.chance(0.5);
    cancels ? job.cancel("gone") : void(scheduler().advance_time(std::chrono::seconds(1)));
    deliver();
    ASSERT_TRUE(cancels || outcome_->ok()) << moment;
    ASSERT_EQ(runtime_.actor_count(), idle_actors_) << moment;
    ASSERT_EQ(searched.account.use_count(), 1) << moment;
  }
}

TEST_F(HelpedPipeline, AnErrorInAnyPartFailsTheShard) {
  const std::string script = R"({"script": "1 / (doc['time'].value / 5 - 340) > 0"})";
  for (const std::string& body :
       {R"({"query": {"script": )" + script + "}}",
        R"({"size": 900, "sort": {"time": "desc"}, "script_fields": {"x": )" + script + "}}"}) {
    const SearchPlan searched = helped_plan(body, 1);
    for (int order = 0; order < 5; ++order)
      EXPECT_THAT([&] { search(searched); }, testing::ThrowsMessage<Error>("all shards failed")) << body;
  }
}

TEST_F(Pipeline, MessagesSurviveTheWire) {
  const SearchPlan searched = plan(R"({"sort": ["tag", {"time": "desc"}], "size": 3})");
  const NodeTasks sent{SearchBrief{searched.request, {0, 3, true, Hit{7, 1, 1, {"a", std::int64_t{5}}}}},
                       Proceed{.limits = {{"b", 1.5F}, true}}};
  const NodeTasks received = Wire<NodeTasks>::decode(Wire<NodeTasks>::encode(sent));
  EXPECT_EQ(received.brief->request->sort.keys.at(1).field, "time");
  EXPECT_EQ(received.brief->role.after->sort, sent.brief->role.after->sort);
  EXPECT_EQ(received.proceed.limits.bottom, sent.proceed.limits.bottom);
}

}  // namespace
}  // namespace troupe
