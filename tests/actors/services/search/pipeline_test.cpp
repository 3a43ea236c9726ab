#include "tests/actors/services/search/pipeline.hpp"

#include "actors/services/search/request_cache.hpp"
#include "actors/services/search/search_weight.hpp"

namespace troupe {
namespace {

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
