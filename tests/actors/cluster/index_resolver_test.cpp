#include "actors/cluster/state/index_resolver.hpp"

#include <gmock/gmock.h>

#include "index/metadata/index_definition.hpp"
#include "tests/support/errors.hpp"

namespace troupe {
namespace {

using test::error_of;
using testing::HasSubstr;

class IndexResolver : public testing::Test {
 protected:
  IndexResolver() {
    add("a1", R"({"aliases":{"both":{},"red":{"filter":{"term":{"c":"red"}},"routing":"r"},
                             "blue":{"filter":{"term":{"c":"blue"}},"routing":"b"}}})");
    add("a2", R"({"aliases":{"both":{}}})");
    add("a3", "{}");
    add("ah", R"({"settings":{"hidden":true},"aliases":{"visible":{}}})");
    add(".dot", R"({"settings":{"hidden":true}})");
    state.edit("a3").closed = true;
    state.derive({});
  }

  void add(const std::string& name, std::string_view body) {
    state.indices[name].metadata =
        std::make_shared<IndexMetadata>(IndexDefinition::from_json(Json::parse(body)).instantiate(name, name));
  }

  std::string names(std::string_view expression, const IndicesOptions& options = {}) const {
    std::string text;
    for (const IndexEntry& index : resolve_entries(state, expression, options)) text += index.metadata->name + ' ';
    return text;
  }

  IndexTarget first(std::string_view expression) const { return resolve_indices(state, expression, {}).front(); }

  ClusterState state;
};

TEST_F(IndexResolver, ExpandsWildcardsByState) {
  for (const char* all : {"", "_all", "*", "a*", "both,a1"}) EXPECT_EQ(names(all), "a1 a2 ") << all;
  EXPECT_EQ(names("*", {.expand_closed = true, .expand_hidden = true, .forbid_closed = false}), ".dot a1 a2 a3 ah ");
  EXPECT_EQ(names(".*,vis*"), ".dot ah ");
}

TEST_F(IndexResolver, ExcludesOnlyAfterAWildcard) {
  EXPECT_EQ(names("a*,-a1"), "a2 ");
  EXPECT_EQ(names("a*,-a*,a1"), "a1 ");
  EXPECT_THAT(error_of([&] { names("a2,-a1"); }), HasSubstr("no such index [-a1]"));
}

TEST_F(IndexResolver, ReportsWhatIsMissingOrClosedUnlessToldNotTo) {
  EXPECT_THAT(error_of([&] { names("a1,x"); }), HasSubstr("no such index [x]"));
  EXPECT_THAT(error_of([&] { names("a3"); }), HasSubstr("index_closed_exception"));
  EXPECT_EQ(names("a1,x,a3", {.ignore_unavailable = true}), "a1 ");
  EXPECT_EQ(names("x*"), "");
  EXPECT_THAT(error_of([&] { names("a1,x*", {.allow_no_indices = false}); }), HasSubstr("no such index [x*]"));
}

TEST_F(IndexResolver, FiltersAndRoutesOnlyIfEveryWayToTheIndexDoes) {
  EXPECT_EQ(first("red").filter.dump(), R"({"term":{"c":"red"}})");
  EXPECT_EQ(first("re*").filter, first("red").filter);
  EXPECT_EQ(first("red,blue").filter["bool"]["should"].items().size(), 2U);
  EXPECT_THAT(first("red,blue").routing, testing::ElementsAre("b", "r"));
  for (const char* expression : {"red,a1", "red,both", "*"}) {
    EXPECT_TRUE(first(expression).filter.is_null()) << expression;
    EXPECT_TRUE(first(expression).routing.empty()) << expression;
  }
}

TEST_F(IndexResolver, SendsADocumentToOneIndex) {
  EXPECT_EQ(resolve_for_write(state, "red", "").routing, "r");
  EXPECT_THAT(error_of([&] { resolve_for_write(state, "red", "x"); }), HasSubstr("has index routing"));
  EXPECT_THAT(error_of([&] { resolve_for_write(state, "both", ""); }), HasSubstr("no write index"));
  EXPECT_THAT(error_of([&] { resolve_for_read(state, "both", ""); }), HasSubstr("more than one index"));
  state.edit("a2").aliases["both"].is_write_index = true;
  EXPECT_EQ(resolve_for_write(state, "both", "").index.metadata->name, "a2");
}

}  // namespace
}  // namespace troupe
