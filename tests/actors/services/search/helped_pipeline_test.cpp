#include "tests/actors/services/search/pipeline.hpp"

namespace troupe {
namespace {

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

}  // namespace
}  // namespace troupe
