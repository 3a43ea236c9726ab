#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "index/segment/vocabulary.hpp"
#include "tests/search/aggregations/sharded_index.hpp"

namespace troupe::test {
namespace {

constexpr std::string_view term_fields =
    R"({"k": {"type": "keyword"}, "n": {"type": "long"}, "group": {"type": "keyword"}, "v": {"type": "double"}, "i": {"type": "long"}})";

enum class Shape { skewed, flat, tied, negative };

/// Terms are numbers, spelt so that keywords and numbers order alike.
struct TermDoc {
  std::set<int> terms;
  int group = 0;
  double value = 0;
};

std::string spelt(int term) { return fmt::format("t{:05}", term); }

/// Adds `count` documents to the index and to `docs`.
void fill_terms(ShardedIndex& index, Shape shape, std::uint32_t vocabulary, std::size_t count,
                std::vector<TermDoc>& docs, Random& random) {
  const bool several = random.chance(0.3);
  for (std::size_t i = docs.size(), end = i + count; i < end; ++i) {
    TermDoc& doc = docs.emplace_back();
    for (std::int64_t left = several ? random.between(0, 3) : 1; left > 0; --left) {
      doc.terms.insert(shape == Shape::tied   ? i % vocabulary
                       : shape == Shape::flat ? random.below(vocabulary)
                                              : random.skewed(vocabulary));
    }
    doc.group = random.below(3);
    doc.value =
        shape == Shape::tied ? 1 : static_cast<double>(random.between(shape == Shape::negative ? -40 : 0, 40)) / 4;
    Json source = Json::object({{"group", std::to_string(doc.group)}, {"v", doc.value}, {"i", i}});
    for (const int term : doc.terms) {
      source["k"].push_back(spelt(term));
      source["n"].push_back(term);
    }
    index.add(source, random);
  }
}

struct TermsRequest {
  explicit TermsRequest(Random& random)
      : type(random.pick<std::string>({"k", "k", "n", "pairs"})),
        by(random.pick<std::string>(
            {"_count", "_count", "_key", "sum", "sum", "max", "min", "avg", "value_count", "cardinality"})),
        descending(random.chance(0.7)),
        size(random.pick<std::size_t>({1, 3, 10, 50})),
        min_doc_count(random.pick<std::size_t>({1, 1, 1, 1, 3})),
        excluded(type != "pairs" && random.chance(0.3) ? 0 : -1),
        missing(type != "pairs" && random.chance(0.3) ? random.below(1000) : -1),
        spelt_out(random.chance(0.1)) {}

  Json json() const {
    const auto key = [&](int term) { return type == "n" ? Json(term) : Json(spelt(term)); };
    Json body = type == "pairs" ? Json::parse(R"({"terms": [{"field": "k"}, {"field": "group"}]})")
                                : Json::object({{"field", type}});
    body["size"] = size;
    body["min_doc_count"] = min_doc_count;
    body["order"] = Json::object({{by.starts_with('_') ? by : "by", descending ? "desc" : "asc"}});
    if (excluded >= 0) body["exclude"] = Json::array({key(excluded)});
    if (missing >= 0) body["missing"] = key(missing);
    if (spelt_out) body["execution_hint"] = "map";
    const Json field = Json::object({{"field", "v"}});
    Json children = Json::object({{"total", Json::object({{"sum", field}})}});
    if (!by.starts_with('_')) children["by"] = Json::object({{by, field}});
    return one_aggregation(type == "pairs" ? "multi_terms" : "terms", body, children);
  }

  std::string type;
  std::string by;
  bool descending;
  std::size_t size;
  std::size_t min_doc_count;
  int excluded;
  int missing;
  bool spelt_out;
};

/// "key count total" for each winner, then the other documents.
std::vector<std::string> brute_force(const TermsRequest& request, const std::vector<TermDoc>& docs) {
  std::map<std::pair<int, int>, std::vector<double>> values;
  for (const TermDoc& doc : docs) {
    for (const int term : doc.terms.empty() && request.missing >= 0 ? std::set{request.missing} : doc.terms) {
      if (term != request.excluded) values[{term, request.type == "pairs" ? doc.group : 0}].push_back(doc.value);
    }
  }
  std::vector<std::tuple<double, std::pair<int, int>, std::size_t, double>> ranked;
  for (const auto& [key, own] : values) {
    if (own.size() < request.min_doc_count) continue;
    const double sum = std::accumulate(own.begin(), own.end(), 0.0);
    const auto count = static_cast<double>(own.size());
    const std::map<std::string, double> measures = {{"_count", count},
                                                    {"value_count", count},
                                                    {"cardinality", std::set(own.begin(), own.end()).size()},
                                                    {"_key", key.first * 3 + key.second},
                                                    {"sum", sum},
                                                    {"avg", sum / count},
                                                    {"max", *std::ranges::max_element(own)},
                                                    {"min", *std::ranges::min_element(own)}};
    ranked.emplace_back(measures.at(request.by) * (request.descending ? -1 : 1), key, own.size(), sum);
  }
  std::sort(ranked.begin(), ranked.end());
  std::vector<std::string> lines;
  std::size_t others = 0;
  for (const auto& [measure, key, count, sum] : ranked) {
    const std::string name = request.type == "n" ? std::to_string(key.first) : spelt(key.first);
    if (lines.size() == request.size) {
      others += count;
    } else {
      lines.push_back(
          fmt::format("{} {} {}", request.type == "pairs" ? fmt::format("{}|{}", name, key.second) : name, count, sum));
    }
  }
  lines.push_back(std::to_string(others));
  return lines;
}

std::vector<std::string> lines_of(Json terms) {
  EXPECT_EQ(terms["doc_count_error_upper_bound"], Json(0));
  std::vector<std::string> lines;
  for (Json& bucket : terms["buckets"].items()) {
    const std::string key = bucket[bucket["key"].is_array() ? "key_as_string" : "key"].as_string();
    const std::int64_t count = bucket["doc_count"].as_long();
    lines.push_back(fmt::format("{} {} {}", key, count, bucket["total"]["value"].as_double()));
  }
  lines.push_back(terms["sum_other_doc_count"].as_string());
  return lines;
}

class ExactTerms : public testing::TestWithParam<Shape> {};

TEST_P(ExactTerms, EqualBruteForceOnAnySharding) {
  for (int seed = 0; seed < 6; ++seed) {
    Random random(seed * 4 + static_cast<int>(GetParam()));
    ShardedIndex index(term_fields, random.pick<std::uint32_t>({1, 2, 5, 9}));
    const std::uint32_t vocabulary = random.pick<std::uint32_t>({5, 60, 900});
    std::vector<TermDoc> all;
    fill_terms(index, GetParam(), vocabulary, random.between(1, 1500), all, random);
    for (int round = 0; round < 20; ++round) {
      index.node_count = random.pick<std::uint32_t>({1, 1, 2, 9});
      index.coordinator_has_shards = random.chance(0.7);
      // New terms come between the searches, as they do in a live index.
      if (random.chance(0.3)) fill_terms(index, GetParam(), vocabulary + round, random.between(1, 9), all, random);
      const std::uint32_t first = random.chance(0.5) ? 0 : random.below(all.size());
      const std::vector<TermDoc> docs(all.begin() + first, all.end());
      const Json query = Json::parse(fmt::format(R"({{"range": {{"i": {{"gte": {}}}}}}})", first));
      const TermsRequest request(random);
      SCOPED_TRACE(fmt::format("seed {} from {}: {}", seed, first, request.json().dump()));
      if (random.chance(0.6)) {
        ASSERT_EQ(lines_of(index.aggregate(request.json(), query)["x"]), brute_force(request, docs));
        continue;
      }
      Json groups =
          index.aggregate(one_aggregation("terms", Json::object({{"field", "group"}}), request.json()), query);
      for (Json& group : groups["x"]["buckets"].items()) {
        std::vector<TermDoc> own = docs;
        std::erase_if(own, [&](const TermDoc& doc) { return doc.group != group["key"].as_int(); });
        ASSERT_EQ(lines_of(group["x"]), brute_force(request, own));
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Data, ExactTerms, testing::Values(Shape::skewed, Shape::flat, Shape::tied, Shape::negative));

// Segments of over 8,192 terms are counted by their own ordinals. Terms that are spelt out take none of those paths.
TEST(ManyTerms, AreCountedAsIfEachWereSpeltOut) {
  Random random(9);
  ShardedIndex index(term_fields, 2);
  int added = 0;
  const auto add = [&](int count, std::uint32_t shard, int terms_each) {
    for (; count > 0; --count, ++added) {
      Json source = Json::object({{"i", added}, {"v", random.below(9)}});
      for (int term = 0; term < terms_each; ++term)
        source["k"].push_back(spelt(random.chance(0.1)    ? 7
                                    : random.chance(0.15) ? random.skewed(300)
                                                          : random.below(90'000)));
      index.add(source, shard);
    }
  };
  add(12'000, 0, 1);
  add(2500, 1, 5);
  for (int round = 0; round < 16; ++round) {
    if (round >= 4) add(20, round % 2, 1);
    index.node_count = round % 3 == 2 ? 2 : 1;
    const Json query =
        Json::parse(fmt::format(R"({{"range": {{"i": {{"gte": {}}}}}}})", random.pick<int>({0, 900, 9000, 13'500})));
    Json body = Json::object({{"field", "k"}, {"size", random.pick<int>({1, 5, 12})}});
    if (round >= 10) body[round % 4 == 0 ? "exclude" : "include"] = fmt::format("t00{}.*", random.below(3));
    if (round % 2 == 1) body["order"] = Json::object({{random.pick<std::string>({"total", "top"}), "desc"}});
    const Json children = Json::parse(R"({"total": {"sum": {"field": "v"}}, "top": {"max": {"field": "i"}}})");
    const Json found = index.aggregate(one_aggregation("terms", body, children), query);
    body["execution_hint"] = "map";
    ASSERT_EQ(found, index.aggregate(one_aggregation("terms", body, children), query)) << body.dump() << query.dump();
  }
}

Json top_keys(std::size_t size) { return one_aggregation("terms", Json::object({{"field", "k"}, {"size", size}})); }

/// Each shard is on a node of its own, and none on the coordinator's.
ShardedIndex scattered(std::uint32_t shard_count) {
  ShardedIndex index(term_fields, shard_count);
  index.node_count = shard_count;
  index.coordinator_has_shards = false;
  return index;
}

/// Terms that each of four shards has, with flat counts.
ShardedIndex four_shards_of_terms(int term_count) {
  ShardedIndex index(term_fields, 4);
  for (std::uint32_t shard = 0; shard < 4; ++shard) {
    Json source;
    for (int term = 0; term < term_count; ++term) source["k"].push_back(spelt(term));
    index.add(source, shard);
  }
  return index;
}

const Json rarest = Json::parse(R"({"x": {"terms": {"field": "k", "order": {"_count": "asc"}}}})");

TEST(TermRounds, ShardsOfTheCoordinatorsNodeExchangeNoTermsInAnyOrder) {
  ShardedIndex index = four_shards_of_terms(2000);
  index.node_count = 1;
  EXPECT_EQ(index.aggregate(rarest)["x"]["sum_other_doc_count"], Json(4 * 1990));
  EXPECT_EQ(index.profile,
            Json::parse(R"([{"name": "x", "rounds": 1, "terms_exchanged": 0, "merged_in_key_order": false}])"));
}

TEST(TermRounds, AnotherNodeSendsEachTermOnceForAllItsShards) {
  ShardedIndex index = four_shards_of_terms(2000);
  index.node_count = 1;
  index.coordinator_has_shards = false;
  EXPECT_EQ(index.aggregate(rarest)["x"]["sum_other_doc_count"], Json(4 * 1990));
  EXPECT_EQ(index.profile.items()[0]["terms_exchanged"], Json(2000));
}

TEST(TermRounds, ShardsKeepTheirTermsWhereVocabulariesHaveNoMemory) {
  ShardedIndex index = four_shards_of_terms(2000);
  index.node_count = 1;
  Vocabulary::set_memory_limit(1000);
  const Json found = index.aggregate(rarest);
  Vocabulary::set_memory_limit(SIZE_MAX);
  EXPECT_EQ(index.profile.items()[0]["terms_exchanged"], Json(8000));
  EXPECT_EQ(found, index.aggregate(rarest));
  EXPECT_EQ(index.profile.items()[0]["terms_exchanged"], Json(0));
}

TEST(TermRounds, SkewedCountsNeedOneRoundAndFewTerms) {
  ShardedIndex index = scattered(4);
  for (int term = 1; term <= 400; ++term) {
    for (int copy = 0; copy <= 600 / term; ++copy) index.add(Json::object({{"k", spelt(term)}}), (term + copy) % 4);
  }
  EXPECT_EQ(index.aggregate(top_keys(3))["x"]["buckets"].items().back(),
            Json::parse(R"({"key": "t00003", "doc_count": 201})"));
  EXPECT_EQ(index.profile,
            Json::parse(R"([{"name": "x", "rounds": 1, "terms_exchanged": 64, "merged_in_key_order": false}])"));
}

TEST(TermRounds, AWinnerThatLeadsNowhereIsFoundByTheThreshold) {
  ShardedIndex index = scattered(3);
  for (std::uint32_t shard = 0; shard < 3; ++shard) {
    for (int copy = 0; copy < 30 * 5; ++copy) index.add(Json::object({{"k", spelt(shard * 100 + copy / 5)}}), shard);
    for (int copy = 0; copy < 4; ++copy) index.add(Json::object({{"k", "steady"}}), shard);
  }
  EXPECT_EQ(index.aggregate(top_keys(1))["x"]["buckets"], Json::parse(R"([{"key": "steady", "doc_count": 12}])"));
  EXPECT_EQ(index.profile.items()[0]["merged_in_key_order"], Json(false));
}

TEST(TermRounds, FlatCountsAreMergedOverSeveralPages) {
  ShardedIndex index = scattered(2);
  for (int doc = 0; doc < 200; ++doc) {
    Json source;
    for (int term = 0; term < 100; ++term) source["n"].push_back(doc * 100 + term);
    index.add(source, doc % 2);
  }
  index.add(Json::object({{"n", 19'999}}), 0U);
  EXPECT_EQ(index.aggregate(one_aggregation("terms", Json::object({{"field", "n"}, {"size", 2}})))["x"]["buckets"],
            Json::parse(R"([{"key": 19999, "doc_count": 2}, {"key": 0, "doc_count": 1}])"));
  EXPECT_EQ(index.profile.items()[0]["merged_in_key_order"], Json(true));
  EXPECT_EQ(index.profile.items()[0]["rounds"], Json(5));
}

TEST(ExactTerms, NarrowSumsPassThirtyTwoBitsAndMixWithOthers) {
  Random random(9);
  for (const auto& [type, heavy, odd_one] :
       std::vector<std::tuple<std::string, double, double>>{{"long", 9, 1},
                                                            {"long", 0x1p28 - 1, 1},
                                                            {"long", 9, 0x1p28},
                                                            {"long", 9, -3},
                                                            {"double", 4.5, 0x1p-8},
                                                            {"double", 0x1p20 - 0.25, 1},
                                                            {"double", 4.5, 0x1p-9},
                                                            {"double", 4.5, -0.5},
                                                            {"double", 4.5, 0x1p44}}) {
    SCOPED_TRACE(fmt::format("{} {} {}", type, heavy, odd_one));
    ShardedIndex index(R"({"k": {"type": "keyword"}, "v": {"type": ")" + type + "\"}}", 1);
    std::map<std::string, double> sums;
    const auto add = [&](const std::string& key, double value) {
      index.add(Json::object({{"k", key}, {"v", value}}), 0);
      sums[key] += value;
    };
    for (int n = 0; n < 9000; ++n) add(std::to_string(n), random.below(1000));
    for (int n = 0; n < 300; ++n) add("heavy", heavy);
    for (int n = 0; n < 4096; ++n) add(std::to_string(n), 0);
    add("heavy", odd_one);
    std::vector<std::pair<double, std::string>> expected;
    expected.reserve(sums.size());
    for (const auto& [key, sum] : sums) expected.emplace_back(-sum, key);
    std::ranges::sort(expected);
    const Json buckets = index.aggregate(Json::parse(R"({"x": {"terms": {"field": "k", "order": {"s": "desc"}},
        "aggs": {"s": {"sum": {"field": "v"}}}}})"))["x"]["buckets"];
    ASSERT_EQ(buckets.items().size(), 10);
    for (std::size_t i = 0; i < 10; ++i) {
      Json bucket = buckets.items()[i];
      EXPECT_EQ(std::pair(-bucket["s"]["value"].as_double(), bucket["key"].as_string()), expected[i]);
    }
  }
}

}  // namespace
}  // namespace troupe::test
