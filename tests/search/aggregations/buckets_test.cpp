#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <set>

#include "search/aggregations/buckets/date_rounding.hpp"
#include "tests/search/aggregations/sharded_index.hpp"

namespace troupe::test {
namespace {

constexpr std::int64_t hour = 3'600'000;
/// 2024-10-24, days before Europe's clocks went back.
constexpr std::int64_t autumn = 1'729'728'000'000;

struct Event {
  std::optional<std::int64_t> at;
  std::vector<double> sizes;
  double price = 0;
  std::optional<std::string> kind;
};

/// Nearly in time order, so that windows take the paths that read only the bounds of blocks.
class Events : public testing::Test {
 protected:
  static void SetUpTestSuite() {
    Random random(7);
    index = std::make_unique<ShardedIndex>(
        R"({"at": {"type": "date"}, "sizes": {"type": "long"}, "price": {"type": "float"}, "kind": {"type": "keyword"}})",
        2);
    events.resize(7000);
    for (std::size_t i = 0; i < events.size(); ++i) {
      Event& event = events[i];
      event.price = static_cast<double>(random.between(-400, 400)) / 8;
      Json source = Json::object({{"price", event.price}});
      if (i < 5500 || random.chance(0.9)) source["at"] = *(event.at = autumn + i * 60'000 + random.below(hour));
      if (random.chance(0.9)) source["kind"] = *(event.kind = random.word(1, 2, "abc"));
      for (std::int64_t n = random.between(0, 3); n > 0; --n)
        source["sizes"].push_back(event.sizes.emplace_back(random.between(-50, 200)));
      index->add(source, i < 5000 ? 0 : 1);
    }
  }
  static void TearDownTestSuite() { index.reset(); }

  /// The count and the total price of each bucket.
  using Totals = std::map<std::string, std::pair<std::int64_t, double>>;

  static Totals expected(const std::function<std::set<std::string>(const Event&)>& keys_of) {
    Totals totals;
    for (const Event& event : events) {
      for (const std::string& key : keys_of(event))
        totals[key] = {totals[key].first + 1, totals[key].second + event.price};
    }
    return totals;
  }

  /// Once at the top, and once summed over the buckets of a parent, where blocks have many owners.
  static void expect_buckets(std::string_view type, const Json& body, const Totals& totals) {
    SCOPED_TRACE(body.dump());
    const Json inner = one_aggregation(type, body, Json::parse(R"({"total": {"sum": {"field": "price"}}})"));
    const Json outer = one_aggregation("histogram", Json::parse(R"({"field": "price", "interval": 40})"), inner);
    for (Json parents : {Json::array({index->aggregate(inner)}), index->aggregate(outer)["x"]["buckets"]}) {
      Totals found;
      for (Json& parent : parents.items()) {
        for (Json& bucket : parent["x"]["buckets"].items()) {
          if (bucket["doc_count"].as_long() == 0) continue;
          auto& [count, total] = found[bucket["key"].as_string()];
          count += bucket["doc_count"].as_long();
          total += bucket["total"]["value"].as_double();
        }
      }
      EXPECT_EQ(found, totals);
    }
  }

  static inline std::unique_ptr<ShardedIndex> index;
  static inline std::vector<Event> events;
};

TEST_F(Events, DateHistogramsEqualRoundingEachValue) {
  for (const char* zone : {"UTC", "Europe/Berlin", "Asia/Kathmandu"}) {
    for (const char* unit : {"hour", "day", "week"}) {
      const aggs::DateRounding rounding{*aggs::DateRounding::parse_unit(unit), 1, TimeZone::parse(zone), hour / 4};
      expect_buckets(
          "date_histogram",
          Json::object({{"field", "at"}, {"calendar_interval", unit}, {"time_zone", zone}, {"offset", "15m"}}),
          expected([&](const Event& event) {
            return event.at ? std::set{std::to_string(rounding.span(*event.at).key)} : std::set<std::string>();
          }));
    }
  }
}

TEST_F(Events, AHistogramCountsADocumentOnceInEachBucket) {
  expect_buckets("histogram", Json::parse(R"({"field": "sizes", "interval": 30, "offset": 5, "missing": 999})"),
                 expected([](const Event& event) {
                   std::set<std::string> keys;
                   for (const double size : event.sizes.empty() ? std::vector{999.0} : event.sizes) {
                     keys.insert(Json(std::floor((size - 5) / 30) * 30 + 5).as_string());
                   }
                   return keys;
                 }));
}

TEST_F(Events, HistogramsOfPlainNumbersEqualRoundingEachValue) {
  for (const double interval : {0.1, 7.0, 1000.0}) {
    expect_buckets("histogram", Json::object({{"field", "price"}, {"interval", interval}, {"offset", 0.05}}),
                   expected([&](const Event& event) {
                     return std::set{Json(std::floor((event.price - 0.05) / interval) * interval + 0.05).as_string()};
                   }));
  }
}

TEST_F(Events, TermsOfFloatsEqualAPlainLoop) {
  expect_buckets("terms", Json::object({{"field", "price"}, {"size", 1000}}),
                 expected([](const Event& event) { return std::set{Json(event.price).as_string()}; }));
}

TEST_F(Events, CompositePagesOfDatesSkipNoDocument) {
  for (const char* order : {"asc", "desc"}) {
    const aggs::DateRounding rounding{aggs::DateRounding::Unit::hour, 1, TimeZone::parse("Europe/Berlin")};
    std::map<std::pair<std::int64_t, std::string>, std::int64_t> left;
    for (const Event& event : events) {
      if (event.at && event.kind) ++left[{rounding.span(*event.at).key, *event.kind}];
    }
    Json body = Json::parse(fmt::format(R"({{"size": 150, "sources": [{{"at": {{"date_histogram": {{"field": "at",
        "calendar_interval": "hour", "time_zone": "Europe/Berlin", "order": "{}"}}}}}},
        {{"kind": {{"terms": {{"field": "kind"}}}}}}]}})",
                                        order));
    for (Json page; !(page = index->aggregate(one_aggregation("composite", body))["x"])["buckets"].items().empty();) {
      for (Json& bucket : page["buckets"].items()) {
        const auto found = left.extract({bucket["key"]["at"].as_long(), bucket["key"]["kind"].string()});
        ASSERT_TRUE(found && found.mapped() == bucket["doc_count"].as_long()) << bucket.dump();
      }
      body["after"] = page["after_key"];
    }
    EXPECT_TRUE(left.empty());
  }
}

TEST_F(Events, ExtremesOfEachBucketEqualAPlainLoop) {
  Json days = index->aggregate(Json::parse(R"({"x": {"date_histogram": {"field": "at", "calendar_interval": "day"},
      "aggs": {"first": {"min": {"field": "at"}}, "last": {"max": {"field": "at"}}, "top": {"max": {"field": "price"}}}}})"));
  for (Json& day : days["x"]["buckets"].items()) {
    std::set<std::int64_t> moments;
    std::set<double> prices;
    for (const Event& event : events) {
      if (!event.at || *event.at / (24 * hour) != day["key"].as_long() / (24 * hour)) continue;
      moments.insert(*event.at);
      prices.insert(event.price);
    }
    EXPECT_EQ(day["first"]["value"].as_long(), *moments.begin());
    EXPECT_EQ(day["last"]["value"].as_long(), *moments.rbegin());
    EXPECT_EQ(day["top"]["value"].as_double(), *prices.rbegin());
  }
}

TEST_F(Events, OverlappingRangesEqualTestingEachValue) {
  Random random(3);
  for (const std::size_t count : {1, 4, 30}) {
    for (const std::string_view field : {"price", "sizes"}) {
      Json ranges = Json::array();
      while (ranges.items().size() < count) {
        const double from = static_cast<double>(random.between(-300, 300)) / 5;
        ranges.push_back(Json::object({{"key", random.word(9, 9)}, {"from", from}, {"to", from + random.below(40)}}));
      }
      expect_buckets("range", Json::object({{"field", field}, {"ranges", ranges}}), expected([&](const Event& event) {
                       std::set<std::string> keys;
                       for (Json& range : ranges.items()) {
                         for (const double value : field == "price" ? std::vector{event.price} : event.sizes) {
                           if (value >= range["from"].as_double() && value < range["to"].as_double())
                             keys.insert(range["key"].string());
                         }
                       }
                       return keys;
                     }));
    }
  }
}

TEST_F(Events, CompositePagesVisitEveryTupleOnceInOrder) {
  std::map<std::pair<std::string, double>, std::int64_t> counts;
  for (const Event& event : events) {
    std::set<double> bins;
    for (const double size : event.sizes) bins.insert(std::floor(size / 100) * 100);
    for (const double bin : bins) ++counts[{event.kind.value_or(""), -bin}];
  }
  Json body = Json::parse(R"({"size": 11, "sources": [{"kind": {"terms": {"field": "kind", "missing_bucket": true}}},
                              {"bin": {"histogram": {"field": "sizes", "interval": 100, "order": "desc"}}}]})");
  std::vector<std::pair<const std::pair<std::string, double>, std::int64_t>> found;
  for (Json page; !(page = index->aggregate(one_aggregation("composite", body))["x"])["buckets"].items().empty();) {
    for (Json& bucket : page["buckets"].items()) {
      Json key = bucket["key"];
      found.push_back({{key["kind"].is_null() ? "" : key["kind"].string(), -key["bin"].as_double()},
                       bucket["doc_count"].as_long()});
    }
    body["after"] = page["after_key"];
  }
  EXPECT_EQ(found, std::vector(counts.begin(), counts.end()));
}

TEST_F(Events, StatisticsEqualAPlainLoop) {
  double sum = 0, squares = 0, least = INFINITY, most = -INFINITY;
  for (const Event& event : events) {
    sum += event.price;
    squares += event.price * event.price;
    least = std::min(least, event.price);
    most = std::max(most, event.price);
  }
  Json found = index->aggregate(Json::parse(
      R"({"all": {"extended_stats": {"field": "price"}}, "min": {"min": {"field": "price"}}, "last": {"max": {"field": "at"}}})"));
  EXPECT_EQ(found["all"]["sum"], Json(sum));
  EXPECT_EQ(found["all"]["sum_of_squares"], Json(squares));
  EXPECT_EQ(found["all"]["max"], Json(most));
  EXPECT_EQ(found["min"]["value"], Json(least));
  EXPECT_EQ(found["last"]["value"].as_long(), *std::ranges::max_element(events, {}, &Event::at)->at);
}

TEST_F(Events, DistinctTermsAreCountedAlikeByOrdinalAndByText) {
  std::set<std::string> kinds;
  for (const Event& event : events) kinds.insert(event.kind.value_or("a"));
  for (const char* body :
       {R"({"field": "kind"})", R"({"field": "kind", "missing": "a"})", R"({"script": "doc['kind']"})"}) {
    EXPECT_EQ(index->aggregate(one_aggregation("cardinality", Json::parse(body)))["x"]["value"], Json(kinds.size()));
  }
}

TEST_F(Events, HistogramsDrawnFromTheDataHoldEveryDocument) {
  Json found = index->aggregate(Json::parse(R"({"dates": {"auto_date_histogram": {"field": "at", "buckets": 12}},
                                                "prices": {"variable_width_histogram": {"field": "price", "buckets": 6}}})"));
  EXPECT_EQ(found["dates"]["interval"], Json("12h"));
  for (Json& bucket : found["dates"]["buckets"].items()) {
    const std::int64_t from = bucket["key"].as_long();
    EXPECT_EQ(bucket["doc_count"].as_long(),
              std::ranges::count_if(events, [&](const Event& e) { return e.at >= from && e.at < from + 12 * hour; }));
  }
  std::size_t total = 0;
  for (Json& bucket : found["prices"]["buckets"].items()) {
    const double from = bucket["min"].as_double();
    const double to = bucket["max"].as_double();
    EXPECT_EQ(bucket["doc_count"].as_long(),
              std::ranges::count_if(events, [&](const Event& e) { return e.price >= from && e.price <= to; }));
    total += bucket["doc_count"].as_long();
  }
  EXPECT_EQ(found["prices"]["buckets"].items().size(), 6U);
  EXPECT_EQ(total, events.size());
}

TEST(Nested, ChildrenOfEachBucketEqualAPlainLoop) {
  ShardedIndex index(R"({"kind": {"type": "long"}, "other": {"type": "nested"},
                         "parts": {"type": "nested", "properties": {"n": {"type": "long"}}}})",
                     1);
  Random random(4);
  std::map<std::int64_t, std::int64_t> sums;
  for (int doc = 0; doc < 1500; ++doc) {
    const std::int64_t kind = random.below(4);
    Json source = Json::object({{"kind", kind}});
    for (std::uint32_t part = random.below(9); part > 0; --part) {
      const bool counts = random.chance(0.7);
      source[counts ? "parts" : "other"].push_back(Json::object({{"n", doc}}));
      sums[kind] += counts ? doc : 0;
    }
    index.add(source, 0U);
  }
  const Json parts =
      Json::parse(R"({"x": {"nested": {"path": "parts"}, "aggs": {"n": {"sum": {"field": "parts.n"}}}}})");
  Json kinds = index.aggregate(one_aggregation("terms", Json::object({{"field", "kind"}}), parts));
  for (Json& kind : kinds["x"]["buckets"].items())
    EXPECT_EQ(kind["x"]["n"]["value"].as_long(), sums[kind["key"].as_long()]);
  EXPECT_EQ(index.aggregate(parts)["x"]["n"]["value"].as_long(), sums[0] + sums[1] + sums[2] + sums[3]);
}

TEST(DateRounding, SpansTileTimeAcrossChangesOfOffset) {
  using Unit = aggs::DateRounding::Unit;
  Random random(5);
  for (const char* name : {"America/Sao_Paulo", "Australia/Lord_Howe", "America/St_Johns", "Pacific/Apia"}) {
    const TimeZone zone = TimeZone::parse(name);
    for (int round = 0; round < 200; ++round) {
      const aggs::DateRounding rounding{random.pick<Unit>({Unit::fixed, Unit::hour, Unit::day, Unit::month}),
                                        random.between(1, 50) * hour / 4, zone};
      const std::int64_t at =
          zone.next_transition(random.between(1e9, 1.4e9))->at * 1000 + random.between(-3 * hour, 3 * hour);
      const auto [key, from, to] = rounding.span(at);
      ASSERT_TRUE(key <= at && from <= at && at < to) << name << ' ' << at;
      ASSERT_EQ(rounding.span(from).key, key);
      ASSERT_EQ(rounding.span(to - 1).key, key);
      ASSERT_EQ(rounding.span(to).from, to);
      ASSERT_GT(rounding.next(key), key);
    }
  }
}

TEST(DateRounding, ARepeatedHourIsTwoBucketsAndItsDayOne) {
  using Unit = aggs::DateRounding::Unit;
  const TimeZone berlin = TimeZone::parse("Europe/Berlin");
  const std::int64_t change = autumn + 73 * hour;
  EXPECT_EQ((aggs::DateRounding{Unit::hour, 1, berlin}.span(change - 1).key), change - hour);
  EXPECT_EQ((aggs::DateRounding{Unit::hour, 1, berlin}.span(change).key), change);
  EXPECT_EQ((aggs::DateRounding{Unit::day, 1, berlin}.span(change).key), change - 3 * hour);
  EXPECT_EQ((aggs::DateRounding{Unit::day, 1, berlin}.next(change - 3 * hour)), change + 22 * hour);
}

}  // namespace
}  // namespace troupe::test
