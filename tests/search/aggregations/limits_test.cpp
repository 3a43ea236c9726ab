#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/fiber.hpp"
#include "tests/search/aggregations/sharded_index.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/within_budget.hpp"

namespace troupe::test {
namespace {

using testing::StartsWith;

class Limits : public testing::Test {
 protected:
  Limits() {
    Random random(1);
    for (int i = 0; i < 400; ++i) index.add(Json::object({{"k", random.word(3, 3)}, {"n", i}}), random);
  }

  std::string outcome(const Json& aggs) {
    return error_of([&] { index.aggregate(aggs); });
  }

  ShardedIndex index{R"({"k": {"type": "keyword"}, "n": {"type": "long"}})", 3};
  /// Goes through counting, pages, a replay, sketches and a pipeline.
  const Json everything = Json::parse(R"({"bins": {"histogram": {"field": "n", "interval": 100}, "aggs": {
      "keys": {"terms": {"field": "k", "order": {"mean": "asc"}}, "aggs": {
          "mean": {"avg": {"field": "n"}}, "distinct": {"cardinality": {"field": "k"}}, "median": {"percentiles": {"field": "n"}}}},
      "best": {"max_bucket": {"buckets_path": "keys>mean"}}}}})");
};

TEST_F(Limits, AnyBudgetGivesTheAnswerOrA429AndIsGivenBack) {
  const Json answer = index.aggregate(everything);
  const auto aggregate = [&] { EXPECT_EQ(index.aggregate(everything), answer); };
  std::size_t refusals = 0;
  for (std::size_t limit = 1 << 10;; limit += limit / 4, ++refusals) {
    const std::string error = within_budget(limit, aggregate);
    if (error == "no error") break;
    ASSERT_EQ(error, "429 circuit_breaking_exception");
  }
  EXPECT_GT(refusals, 10U);
}

TEST_F(Limits, WorkEndsAtAnyCheckpointAndIsGivenBack) {
  const Json answer = index.aggregate(everything);
  const auto aggregate = [&] { EXPECT_EQ(index.aggregate(everything), answer); };
  std::size_t slices = 1;
  while (within_budget(std::size_t{1} << 30, aggregate, slices) == "stopped") slices += 1 + slices / 3;
  EXPECT_GT(slices, 50U);
  EXPECT_EQ(within_budget(std::size_t{1} << 30, aggregate), "no error");
}

TEST_F(Limits, BucketsOfAllLevelsCountAgainstMaxBuckets) {
  index.settings.values["search.max_buckets"] = "44";
  EXPECT_EQ(outcome(everything), "no error");
  index.settings.values["search.max_buckets"] = "43";
  EXPECT_THAT(outcome(everything), StartsWith("400 too_many_buckets_exception"));
}

TEST_F(Limits, EmptyBucketsWithoutEndAreRefused) {
  EXPECT_THAT(
      outcome(Json::parse(
          R"({"x": {"histogram": {"field": "n", "interval": 1, "extended_bounds": {"min": 0, "max": 1e15}}}})")),
      StartsWith("400 too_many_buckets_exception"));
}

TEST_F(Limits, TheDeepestTreeFitsAFiber) {
  Json aggs = Json::object();
  const Json ranges = Json::parse(R"({"field": "n", "missing": 0, "script": "_value", "ranges": [{"from": 0}]})");
  for (int depth = 0; depth < 23; ++depth) aggs = one_aggregation("range", ranges, aggs);
  std::string error;
  Fiber fiber([&] { error = outcome(aggs); });
  while (fiber.resume(std::chrono::seconds(1)) != Fiber::State::finished) {
  }
  EXPECT_EQ(error, "no error");
  EXPECT_EQ(outcome(one_aggregation("range", ranges, aggs)),
            "400 illegal_argument_exception: Aggregations may be nested at most [24] deep");
}

}  // namespace
}  // namespace troupe::test
