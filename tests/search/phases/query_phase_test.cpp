#include <gtest/gtest.h>

#include <set>

#include "search/phases/shard_search.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

/// Searches of one shard, beside sorting all its documents.
class QueryPhases : public testing::Test {
 protected:
  QueryPhases() {
    for (std::int64_t n = 0; n < 10'000; ++n) {
      Json doc = Json::object({{"n", n}, {"time", n + random_.between(0, 600)}, {"group", random_.below(30)}});
      for (auto count = random_.below(3); count > 0; --count) doc["sizes"].push_back(random_.between(-50, 50));
      for (auto count = random_.below(3); count > 0; --count) doc["tags"].push_back(random_.word(1, 2, "abcdef"));
      if (n < 3000 || random_.chance(0.9)) doc["price"] = static_cast<double>(random_.between(-400, 400)) / 4;
      index_.add(doc.dump());
      docs_.push_back(std::move(doc));
      if (n == 8999 || n == 9010) index_.end_segment();
    }
    index_.end_segment();
    for (int i = 0; i < 200; ++i) index_.remove(std::to_string(*deleted_.insert(random_.below(docs_.size())).first));
    reader_ = index_.reader();
  }

  Json draw_key() {
    const auto field = random_.pick<std::string>({"time", "group", "sizes", "tags", "price", "_doc"});
    Json options = Json::object({{"order", random_.pick<std::string>({"asc", "desc"})}});
    if (field != "_doc" && random_.chance(0.5))
      options["missing"] = random_.pick<Json>({"_first", "_last", field == "tags" ? "ca" : "7"});
    if (field == "sizes" && random_.chance(0.5)) options["mode"] = random_.pick<Json>({"min", "max", "sum"});
    return Json::object({{field, options}});
  }

  SortValue plain_value(const SortKey& key, DocId doc) const {
    if (key.kind == SortKey::Kind::doc) return std::int64_t{doc};
    const auto typed = [&](const Json& value) -> SortValue {
      if (key.field == "tags") return value.as_string();
      return key.field == "price" ? SortValue(value.as_double()) : SortValue(value.as_long());
    };
    const Json* const held = docs_[doc].find(key.field);
    if (held == nullptr) {
      if (key.missing.is_string() && key.missing.string()[0] != '_') return typed(key.missing);
      const bool greatest = key.missing_first() == key.descending;
      if (key.field == "price") return greatest ? HUGE_VAL : -HUGE_VAL;
      return key.field == "tags" ? SortValue() : SortValue(greatest ? INT64_MAX : INT64_MIN);
    }
    std::vector<SortValue> values;
    for (const Json& item : held->is_array() ? held->items() : Json::Array{*held}) values.push_back(typed(item));
    std::ranges::sort(values);
    if (key.mode == SortMode::sum)
      return std::get<std::int64_t>(values[0]) + (values.size() > 1 ? std::get<std::int64_t>(values[1]) : 0);
    return key.mode.value_or(key.descending ? SortMode::max : SortMode::min) == SortMode::max ? values.back()
                                                                                              : values[0];
  }

  /// All live documents whose `n` is at least `least`, in order.
  std::vector<Hit> plain_hits(const Sort& sort, DocId least) const {
    std::vector<Hit> hits;
    for (DocId doc = least; doc < docs_.size(); ++doc) {
      if (deleted_.contains(doc)) continue;
      Hit& hit = hits.emplace_back(Hit{doc});
      for (const SortKey& key : sort.keys) hit.sort.push_back(plain_value(key, doc));
    }
    std::ranges::sort(hits, [&](const Hit& a, const Hit& b) { return sort.before(a, b); });
    return hits;
  }

  ShardResult search(const Json& body, const std::optional<Hit>& after = {}, const Limits& limits = {}) {
    ShardSearch search(SearchRequest::parse({body}, &context_), {.after = after}, reader_, "node");
    search.prepare(nullptr);
    search.phase().receive(limits);
    search.run();
    return search.finish();
  }

  static void expect_same(const std::vector<Hit>& found, std::span<const Hit> all, std::size_t size) {
    ASSERT_EQ(found.size(), std::min(size, all.size()));
    for (std::size_t i = 0; i < found.size(); ++i) {
      ASSERT_EQ(found[i].doc, all[i].doc) << i;
      ASSERT_EQ(found[i].sort, all[i].sort) << i;
    }
  }

  test::Random random_{1};
  test::PlainParseContext context_;
  test::TestIndex index_{R"({"properties": {"tags": {"type": "keyword"}, "price": {"type": "double"}}})"};
  std::vector<Json> docs_;
  std::set<DocId> deleted_;
  ShardReader reader_;
};

TEST_F(QueryPhases, FindWhatSortingEverythingFinds) {
  for (int round = 0; round < 40; ++round) {
    const DocId least = random_.below(2) * random_.below(docs_.size() - 500);
    const auto size = random_.pick<std::size_t>({1, 10, 300});
    Json body =
        Json::parse(fmt::format(R"({{"query": {{"range": {{"n": {{"gte": {}}}}}}}, "size": {}}})", least, size));
    body["track_total_hits"] = random_.chance(0.5);
    for (auto count = random_.between(1, 2); count > 0; --count) body["sort"].push_back(draw_key());
    SCOPED_TRACE(body.dump());
    const Sort sort = Sort::parse(body["sort"], context_);
    const std::vector<Hit> all = plain_hits(sort, least);

    const ShardResult first = search(body);
    ASSERT_NO_FATAL_FAILURE(expect_same(first.hits, all, size));
    if (body["track_total_hits"].as_bool()) {
      ASSERT_EQ(first.matches, all.size());
    }

    // A scroll goes on after one hit, and `search_after` after all that tie with it.
    const std::size_t at = random_.below(all.size());
    ASSERT_NO_FATAL_FAILURE(expect_same(search(body, all[at]).hits, std::span(all).subspan(at + 1), size));
    const auto past =
        std::ranges::find_if(all, [&](const Hit& hit) { return sort.compare(hit.sort, all[at].sort) > 0; });
    JsonWriter values;
    values.begin_array();
    for (const SortValue& value : all[at].sort) write_sort_value(value, values);
    Json paged = body;
    paged["search_after"] = Json::parse(values.end_array().text());
    ASSERT_NO_FATAL_FAILURE(expect_same(search(paged).hits, {past, all.end()}, size));

    // A bound drops only what is strictly worse.
    ASSERT_NO_FATAL_FAILURE(expect_same(search(body, {}, {all[at].sort}).hits, {all.begin(), past}, size));

    std::vector<Hit> leaders;
    std::set<std::int64_t> groups;
    std::ranges::copy_if(all, std::back_inserter(leaders),
                         [&](const Hit& hit) { return groups.insert(docs_[hit.doc]["group"].as_long()).second; });
    body["collapse"]["field"] = "group";
    ASSERT_NO_FATAL_FAILURE(expect_same(search(body).hits, leaders, size));
  }
}

TEST_F(QueryPhases, ReadLittleForTheNewest) {
  const ShardResult newest =
      search(Json::parse(R"({"sort": {"time": "desc"}, "track_total_hits": false, "profile": true})"));
  EXPECT_LT(newest.profile->docs_visited, 1100);
  EXPECT_GT(newest.profile->blocks_skipped, 0);
}

}  // namespace
}  // namespace troupe
