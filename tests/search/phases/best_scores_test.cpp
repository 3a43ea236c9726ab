#include <gtest/gtest.h>

#include "search/phases/shard_search.hpp"
#include "tests/search/phases/taking_turns.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

/// Searches by score, beside the same searches made to score and count every match.
class BestScores : public testing::Test {
 protected:
  /// `gap` documents without any field follow each that has them.
  void fill(int count, int gap) {
    for (int n = 0; n < count; ++n) {
      Json doc = Json::object({{"title", words(1, 3)}, {"body", words(1, 12)}, {"group", random_.below(40)}});
      if (random_.chance(0.3)) doc["parts"] = Json::object({{"name", words(1, 2)}});
      index_.add(doc.dump());
      for (int i = 0; i < gap; ++i) index_.add("{}");
      if (n == count - 1000 || n == count - 990) index_.end_segment();
    }
    index_.end_segment();
    for (int i = 0; i < 300; ++i) index_.remove(std::to_string(random_.below(count) * (gap + 1)));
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

  ShardResult search(const Json& body, SpareCores* cores) {
    ShardSearch search(SearchRequest::parse({body}, &context_), {}, reader_, "node", cores);
    search.prepare(nullptr);
    search.run();
    return search.finish();
  }

  void compare(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      const auto counted = random_.pick<std::uint64_t>({0, 50, 900, 100'000});
      Json body = Json::object(
          {{"query", draw_query()}, {"size", random_.pick<int>({1, 10, 200})}, {"track_total_hits", counted}});
      if (random_.chance(0.2)) body["sort"] = Json::array({"_score", "group"});
      if (random_.chance(0.15)) body["collapse"]["field"] = "group";
      SCOPED_TRACE(body.dump());
      ShardResult found;
      cores_.run([&] { found = search(body, round % 2 == 0 ? nullptr : &cores_); });
      // An aggregation has every match visited, window by window.
      body["aggs"] = Json::parse(R"({"all": {"value_count": {"field": "group"}}})");
      const ShardResult expected = search(body, nullptr);
      ASSERT_EQ(std::min(found.matches, counted + 1), std::min(expected.matches, counted + 1));
      ASSERT_EQ(found.hits.size(), expected.hits.size());
      for (std::size_t i = 0; i < found.hits.size(); ++i) {
        ASSERT_EQ(found.hits[i].doc, expected.hits[i].doc) << i;
        ASSERT_EQ(found.hits[i].sort, expected.hits[i].sort) << i;
      }
    }
  }

  test::Random random_{1};
  test::TakingTurns cores_{random_};
  test::PlainParseContext context_;
  test::TestIndex index_{R"({"properties": {"parts": {"type": "nested"}}})"};
  ShardReader reader_;
};

TEST_F(BestScores, AreThoseOfScoringEveryMatch) {
  fill(7000, 0);
  compare(200);
}

TEST_F(BestScores, HoldInASegmentThatIsProspectedSpanBySpan) {
  fill(9000, 34);
  ASSERT_GT(reader_.snapshot->segments().front().segment->doc_count(), 64 * DocWindow::size);
  compare(40);
  EXPECT_GT(cores_.awaited, 0);
}

}  // namespace
}  // namespace troupe
