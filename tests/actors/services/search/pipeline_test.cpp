#include <gmock/gmock.h>

#include <caf/actor_system.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/scheduler/test_coordinator.hpp>
#include <caf/send.hpp>

#include "actors/runtime/job_actor.hpp"
#include "actors/services/search/search_plan.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

constexpr std::uint32_t pipeline_shards = 3;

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

/// Real coordinator, query and fetch actors, whose messages are delivered in an order that a seed chooses. Every
/// checkpoint ends a slice.
class Pipeline : public testing::Test {
 protected:
  ~Pipeline() override { caf::anon_send(owner_, CancelAtom::value); }

  ShardTarget::Copy copy_of(Result<ReaderSource> source) {
    readers_.push_back(open_context(runtime_.system(), std::move(source), owner_.address(), {}));
    return {caf::actor_cast<ReaderActor>(readers_.back()), "node"};
  }

  SearchPlan plan(std::string_view body, SearchOptions options = {}) {
    options.allow_partial_results = options.allow_partial_results.value_or(false);
    SearchPlan plan{
        .request = SearchRequest::parse({Json::parse(body)}, &context_), .options = options, .memory = &memory_};
    for (test::TestIndex& index : pipeline_indices()) {
      const ShardReader reader = index.reader();
      const ReaderSource source{reader, std::make_shared<SearchCounters>(), &memory_, "node"};
      plan.shards.push_back({reader.index, static_cast<std::uint32_t>(plan.shards.size()), {copy_of(source)}});
    }
    scheduler().run();
    idle_actors_ = runtime_.actor_count();
    return plan;
  }

  JobHandle start(const SearchPlan& plan) {
    outcome_.reset();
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
  MemoryBudget memory_{std::size_t{1} << 30};
  std::optional<Result<SearchResult>> outcome_;
  Runtime runtime_{{.slice = {}, .deterministic = true}};
  caf::actor owner_ = runtime_.system().spawn<Idler>();
  std::vector<caf::strong_actor_ptr> readers_;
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
  const SearchPlan searched =
      plan(R"({"query": {"match": {"text": "rare"}}, "aggs": {"tags": {"terms": {"field": "tag", "size": 2}}}})",
           {.global_statistics = true});
  start(searched);
  const std::size_t whole = deliver();
  int cancelled = 0;
  for (std::size_t moment = 0; moment < whole; moment += 1 + whole / 40) {
    const JobHandle job = start(searched);
    deliver(moment);
    job.cancel("gone");
    deliver();
    ASSERT_EQ(runtime_.actor_count(), idle_actors_) << moment;
    ASSERT_EQ(memory_.used(), 0);
    cancelled += outcome_->ok() ? 0 : 1;
  }
  EXPECT_GT(cancelled, 20);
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

TEST_F(Pipeline, MessagesSurviveTheWire) {
  const SearchPlan searched = plan(R"({"sort": ["tag", {"time": "desc"}], "size": 3})");
  const StartQuery sent{searched.request,
                        {2, 1},
                        {2, 3, true, Hit{7, 1, 1, {"a", std::int64_t{5}}}},
                        Proceed{.limits = {{"b", 1.5F}, true}}};
  const StartQuery received = Wire<StartQuery>::decode(Wire<StartQuery>::encode(sent));
  EXPECT_EQ(received.request->sort.keys.at(1).field, "time");
  EXPECT_EQ(received.role.after->sort, sent.role.after->sort);
  EXPECT_EQ(received.proceed->limits.bottom, sent.proceed->limits.bottom);
}

}  // namespace
}  // namespace troupe
