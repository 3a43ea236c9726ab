#include <gtest/gtest.h>

#include "index/mapping/values/geo_point.hpp"
#include "search/phases/shard_search.hpp"
#include "search/query/geo/distance.hpp"
#include "tests/search/query/catalogue.hpp"

namespace troupe {
namespace {

/// A key without its order, and its value for a source, ascending or descending.
struct PlainKey {
  std::string name;
  std::string options;
  std::function<SortValue(const Json&, bool)> value;
};

Json::Array items_of(const Json& doc, std::string_view field) {
  return doc.find(field) == nullptr ? Json::Array() : doc.find(field)->items();
}

SortValue plain_distance(const Json& doc, bool descending) {
  std::vector<double> all;
  for (const Json& place : items_of(doc, "place")) {
    const GeoPoint point = decode_geo_point(encode_geo_point(parse_geo_point(place)));
    all.push_back(geo_distance(DistanceType::arc, 20, 30, point.lat, point.lon));
  }
  return all.empty() ? HUGE_VAL : descending ? std::ranges::max(all) : std::ranges::min(all);
}

SortValue plain_part(const Json& doc, bool descending) {
  std::int64_t best = descending ? INT64_MIN : INT64_MAX;
  for (const Json& part : items_of(doc, "parts")) {
    const std::int64_t n = part.find("n")->as_long();
    if (n >= 3) best = descending ? std::max(best, n) : std::min(best, n);
  }
  return best;
}

const std::vector<PlainKey> plain_keys = {
    {"_script", R"("type": "number", "script": "doc['sold'].value % 17 * 0.5")",
     [](const Json& doc, bool) { return static_cast<double>(doc.find("sold")->as_long() % 17) * 0.5; }},
    {"_script", R"("type": "string", "script": "doc['k'].value + doc['sold'].value / 100")",
     [](const Json& doc, bool) { return doc.find("k")->string() + std::to_string(doc.find("sold")->as_long() / 100); }},
    {"_geo_distance", R"("place": "20,30")", plain_distance},
    {"parts.n", R"("nested": {"path": "parts", "filter": {"range": {"parts.n": {"gte": 3}}}})", plain_part},
};

TEST(ComputedSorts, FindWhatSortingEverythingFinds) {
  Catalogue index;
  test::Random random(1);
  test::PlainParseContext context;
  const ShardReader reader = index.reader();
  for (int round = 0; round < 30; ++round) {
    const auto size = random.pick<std::size_t>({1, 10, 200});
    Json body = Json::object({{"size", size}, {"track_total_hits", random.chance(0.5)}});
    std::vector<Hit> all(index.docs.size());
    for (auto count = random.between(1, 2); count > 0; --count) {
      const PlainKey key = random.pick(plain_keys);
      const bool descending = random.chance(0.5);
      body["sort"].push_back(Json::parse(
          fmt::format(R"({{"{}": {{{}, "order": "{}"}}}})", key.name, key.options, descending ? "desc" : "asc")));
      for (DocId n = 0; n < all.size(); ++n) all[n].sort.push_back(key.value(index.docs[n], descending));
    }
    for (DocId n = 0, doc = 0; n < all.size(); ++n, ++doc) all[n].doc = doc += items_of(index.docs[n], "parts").size();
    const Sort sort = Sort::parse(body["sort"], context);
    std::ranges::sort(all, [&](const Hit& a, const Hit& b) { return sort.before(a, b); });

    const std::size_t first = random.below(2) * random.below(all.size() - size);
    const auto after = first == 0 ? std::nullopt : std::optional(all[first - 1]);
    ShardSearch search(SearchRequest::parse({body}, &context), {.after = after}, reader, "node");
    search.prepare(nullptr);
    search.run();
    const std::vector<Hit> found = search.finish().hits;
    ASSERT_EQ(found.size(), size) << body.dump();
    for (std::size_t i = 0; i < size; ++i)
      ASSERT_EQ(std::tie(found[i].doc, found[i].sort), std::tie(all[first + i].doc, all[first + i].sort))
          << body.dump();
  }
}

}  // namespace
}  // namespace troupe
