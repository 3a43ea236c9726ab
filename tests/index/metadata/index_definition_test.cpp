#include "index/metadata/index_definition.hpp"

#include <gmock/gmock.h>

#include "index/metadata/mapping_overlay.hpp"
#include "index/metadata/names.hpp"
#include "tests/support/errors.hpp"

namespace troupe {
namespace {

using test::error_of;
using testing::HasSubstr;

IndexMetadata index_of(std::string_view body) {
  return IndexDefinition::from_json(Json::parse(body)).instantiate("i", "i");
}

TEST(IndexDefinition, LeavesRoomToSplitAsOpenSearchDoes) {
  for (const auto& [shards, routing] : {std::pair{1, 1024U}, {3, 768U}, {5, 640U}, {512, 1024U}, {600, 1200U}}) {
    EXPECT_EQ(index_of(fmt::format(R"({{"settings":{{"number_of_shards":{}}}}})", shards)).routing_shard_count,
              routing);
  }
}

TEST(IndexDefinition, NamesTheSettingThatIsWrong) {
  const std::pair<const char*, const char*> cases[] = {
      {R"("number_of_shard":1)", "unknown setting [index.number_of_shard]"},
      {R"("number_of_shards":0)", "[index.number_of_shards] must be >= 1"},
      {R"("number_of_shards":[1])", "takes one value"},
      {R"("refresh_interval":"5")", "[index.refresh_interval]"},
      {R"("uuid":"x")", "private index setting"},
      {R"("search.default_pipeline":"p")", "[index.search.default_pipeline] is not supported"},
      {R"("auto_expand_replicas":"2-1")", "auto_expand_replicas"},
      {R"("number_of_shards":3,"number_of_routing_shards":4)", "must be a factor"},
      {R"("number_of_shards":3,"routing_partition_size":2)", "routing required"},
      {R"("sort.field":"absent","sort.order":"up")", "Illegal sort order:up"},
      {R"("sort.field":"_seq_no")", "invalid index sort field"},
      {R"("sort.field":"absent")", "unknown index sort field"}};
  for (const auto& one : cases) {
    EXPECT_THAT(error_of([&] { index_of(fmt::format(R"({{"settings":{{{}}}}})", one.first)); }), HasSubstr(one.second));
  }
}

TEST(IndexMetadata, ComesBackFromItsStoredForm) {
  const Json stored = index_of(R"({"settings":{"number_of_shards":2,"query.default_field":["a"]},
      "mappings":{"properties":{"a":{"type":"keyword"}}},
      "aliases":{"i-x":{"routing":1,"is_write_index":false,"filter":{"term":{"a":1}}}}})")
                          .to_stored();
  const IndexMetadata back = IndexMetadata::from_stored(Json::parse(stored.dump()));
  EXPECT_EQ(back.to_stored(), stored);
  EXPECT_EQ(back.aliases.at("i-x").search_routing, "1");
}

TEST(MappingOverlay, ReplacesFieldsAndMergesObjectsOnlyOfComposableLayers) {
  const auto overlaid = [](Layering layering) {
    const Json lower = Json::parse(R"({"properties":{"o.c":{"type":"long"},
        "o":{"properties":{"a":{"type":"text","norms":false},"b":{"type":"ip"}}}}})");
    const Json upper = Json::parse(R"({"properties":{"o":{"properties":{"a":{"type":"keyword"}}}}})");
    return overlay_mappings({lower, Json(), upper}, layering)["properties"]["o"]["properties"].dump();
  };
  EXPECT_EQ(overlaid(Layering::composable), R"({"c":{"type":"long"},"a":{"type":"keyword"},"b":{"type":"ip"}})");
  EXPECT_EQ(overlaid(Layering::legacy), R"({"c":{"type":"long"},"a":{"type":"keyword"}})");
}

TEST(Names, EvaluatesDateMath) {
  constexpr std::int64_t now = 1711136700000;  // 2024-03-22T19:45:00Z
  EXPECT_EQ(resolve_date_math_name("<logs-{now/d}>", now), "logs-2024.03.22");
  EXPECT_EQ(resolve_date_math_name("<logs-{now/M-1M{yyyy.MM}}-1>", now), "logs-2024.02-1");
  EXPECT_EQ(resolve_date_math_name(R"(<a\{b\}-{now/d{dd|+09:00}}>)", now), "a{b}-23");
  EXPECT_THAT(error_of([] { resolve_date_math_name("<a-{now>", now); }), HasSubstr("open ended"));
}

TEST(Names, RefusesWhatOpenSearchRefuses) {
  for (const std::string& name :
       std::vector<std::string>{"", "..", "a/b", "_a", "aB", "É", "a:b", "a\n", std::string(256, 'a')}) {
    EXPECT_THAT(error_of([&] { check_index_name(name); }), HasSubstr("invalid_index_name_exception")) << name;
  }
  EXPECT_EQ(error_of([] { check_index_name(".리뷰-1"); }), "no error");
}

}  // namespace
}  // namespace troupe
