#include <gtest/gtest.h>

#include "search/phases/shard_search.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

/// Searches by score, beside the same searches made to score and count every match.
class BestScores : public testing::Test {
 protected:
  BestScores() {
    constexpr int count = 7000;
    for (int n = 0; n < count; ++n) {
      Json doc = Json::object({{"title", words(1, 3)}, {"body", words(1, 12)}, {"group", random_.below(40)}});
      if (random_.chance(0.3)) doc["parts"] = Json::object({{"name", words(1, 2)}});
      index_.add(doc.dump());
      if (n == 5999 || n == 6010) index_.end_segment();
    }
    index_.end_segment();
    for (int i = 0; i < 300; ++i) index_.remove(std::to_string(random_.below(count)));
    reader_ = index_.reader();
  }

  std::string words(int least, int most) {
    std::string text;
    for (auto count = random_.between(least, most); count > 0; --count)
      text += fmt::format("w{} ", random_.skewed(random_.chance(0.5) ? 5 : 900));
    return text;
  }

  Json draw_query() {
    Json text = Json::object({{"query", words(1, 5)},
                              {"fields", random_.pick<Json>({"body", "parts.name", Json::array({"title^3", "body"})})},
                              {"type", random_.pick<Json>({"best_fields", "most_fields", "cross_fields"})},
                              {"tie_breaker", random_.pick<Json>({0, 0, 0.3})},
                              {"minimum_should_match", random_.pick<Json>({"1", "1", "2", "100%"})}});
    Json query = Json::object({{"must", Json::object({{"multi_match", text}})}});
    if (random_.chance(0.3))
      query["filter"] = Json::parse(fmt::format(R"({{"range": {{"group": {{"lt": {}}}}}}})", random_.below(40)));
    for (const char* clause : {"should", "must_not"}) {
      if (random_.chance(0.15)) query[clause] = Json::object({{"match", Json::object({{"title", words(1, 2)}})}});
    }
    return Json::object({{"bool", query}});
  }

  ShardResult search(const Json& body) {
    ShardSearch search(SearchRequest::parse({body}, &context_), {}, reader_, "node");
    search.prepare(nullptr);
    search.run();
    return search.finish();
  }

  test::Random random_{1};
  test::PlainParseContext context_;
  test::TestIndex index_{R"({"properties": {"parts": {"type": "nested"}}})"};
  ShardReader reader_;
};

TEST_F(BestScores, AreThoseOfScoringEveryMatch) {
  for (int round = 0; round < 200; ++round) {
    const auto counted = random_.pick<std::uint64_t>({0, 50, 900, 100'000});
    Json body = Json::object(
        {{"query", draw_query()}, {"size", random_.pick<int>({1, 10, 200})}, {"track_total_hits", counted}});
    if (random_.chance(0.2)) body["sort"] = Json::array({"_score", "group"});
    if (random_.chance(0.15)) body["collapse"]["field"] = "group";
    SCOPED_TRACE(body.dump());
    const ShardResult found = search(body);
    // An aggregation has every match visited, window by window.
    body["aggs"] = Json::parse(R"({"all": {"value_count": {"field": "group"}}})");
    const ShardResult expected = search(body);
    ASSERT_EQ(std::min(found.matches, counted + 1), std::min(expected.matches, counted + 1));
    ASSERT_EQ(found.hits.size(), expected.hits.size());
    for (std::size_t i = 0; i < found.hits.size(); ++i) {
      ASSERT_EQ(found.hits[i].doc, expected.hits[i].doc) << i;
      ASSERT_EQ(found.hits[i].sort, expected.hits[i].sort) << i;
    }
  }
}

}  // namespace
}  // namespace troupe
