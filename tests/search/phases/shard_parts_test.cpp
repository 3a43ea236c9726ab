#include <gtest/gtest.h>

#include "search/phases/shard_search.hpp"
#include "tests/search/phases/taking_turns.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

/// Searches with helpers, beside the same without.
class ShardParts : public testing::Test {
 protected:
  ShardParts() {
    for (std::int64_t n = 0; n < 21'000; ++n) {
      std::string text;
      for (auto count = random_.between(1, 4); count > 0; --count) text += fmt::format("w{} ", random_.skewed(30));
      index_.add(
          Json::object({{"text", text}, {"time", n + random_.between(0, 9000)}, {"group", random_.below(40)}}).dump());
      if (n == 16'999 || n == 17'010) index_.end_segment();
    }
    index_.end_segment();
    for (int i = 0; i < 100; ++i) index_.remove(std::to_string(random_.between(17'011, 20'999)));
    reader_ = index_.reader();
  }

  Json draw_body() {
    const std::string words = fmt::format("w{} w{}", random_.skewed(30), random_.skewed(30));
    const Json match = Json::object({{"match", Json::object({{"text", words}})}});
    Json body = Json::parse(random_.pick<std::string>({
        "{}",
        R"({"sort": [{"time": "desc"}]})",
        R"({"sort": ["group"], "track_scores": true})",
        R"({"sort": ["group", "_score"], "from": 7})",
        R"({"sort": "_doc", "search_after": [9000]})",
        R"({"collapse": {"field": "group"}})",
        R"({"collapse": {"field": "group"}, "sort": "time"})",
        R"({"rescore": {"window_size": 70, "query": {"rescore_query": {"match": {"text": "w1"}}}}, "explain": true})",
        R"({"post_filter": {"range": {"group": {"lt": 9}}}, "highlight": {"fields": {"text": {}}}})",
        R"({"min_score": 0.9})",
        R"({"terminate_after": 5000})",
    }));
    body["query"] = random_.pick<Json>({match, Json::object({{"match_phrase", Json::object({{"text", words}})}}),
                                        Json::parse(R"({"term": {"text": "w0"}})"), Json::parse(R"({"match_all": {}})"),
                                        Json::parse(R"({"range": {"time": {"gte": 9000}}})")});
    body["size"] = body.find("collapse") ? 10 : random_.pick<int>({0, 1, 10, 80});
    body["track_total_hits"] = random_.pick<Json>({true, false, 3000});
    return body;
  }

  /// All that a response would show of it.
  std::string answer(const SearchRequestPtr& request, SpareCores* cores) {
    ShardSearch search(request, {}, reader_, "node", cores);
    search.prepare(nullptr);
    search.run();
    const ShardResult result = search.finish();
    std::string text = fmt::format("{} {} {}", std::min<std::int64_t>(result.matches - 1, request->count_up_to),
                                   result.max_score, result.terminated_early);
    for (const std::string& hit : search.fetch(result.hits)) text += '\n' + hit;
    return text;
  }

  test::Random random_{3};
  test::PlainParseContext context_;
  test::TestIndex index_{R"({"properties": {"text": {"type": "text"}}})"};
  ShardReader reader_;
};

TEST_F(ShardParts, GiveWhatOneAloneGives) {
  test::TakingTurns cores(random_);
  for (int round = 0; round < 150; ++round) {
    const Json body = draw_body();
    const SearchRequestPtr request = SearchRequest::parse({body}, &context_);
    std::string shared;
    cores.run([&] { shared = answer(request, &cores); });
    ASSERT_EQ(shared, answer(request, nullptr)) << body.dump();
  }
  EXPECT_GT(cores.awaited, 20);
  EXPECT_GT(cores.dismissed, 3);
}

}  // namespace
}  // namespace troupe
