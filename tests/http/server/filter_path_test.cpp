#include "http/server/filter_path.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <span>

#include "base/glob.hpp"
#include "base/json.hpp"
#include "base/json_pretty.hpp"
#include "base/json_tokens.hpp"
#include "http/server/response_pipe.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

std::string filter_paths(std::string json, const std::vector<std::string>& filters) {
  return ResponsePipe({}, filters, {}).finish({.body = std::move(json)}).body;
}

using Names = std::span<const std::string>;

bool filter_reaches(Names filter, Names path) {
  if (filter.empty() || path.empty()) return filter.empty();
  if (filter.front() == "**" && filter.size() > 1) {
    return filter_reaches(filter.subspan(1), path) || filter_reaches(filter, path.subspan(1));
  }
  return glob_match(filter.front(), path.front()) && filter_reaches(filter.subspan(1), path.subspan(1));
}

/// Keeps the leaves that the filter reaches, or with `including` off the others.
std::optional<Json> naive_filter(const Json& value, Names filter, bool including, std::vector<std::string> path = {}) {
  if (value.is_scalar()) return filter_reaches(filter, path) == including ? std::optional(value) : std::nullopt;
  Json kept;
  if (value.is_array()) {
    for (const Json& item : value.items()) {
      if (const auto part = naive_filter(item, filter, including, path)) kept.push_back(*part);
    }
  } else {
    path.emplace_back();
    for (const auto& [key, member] : value.members()) {
      path.back() = key;
      if (const auto part = naive_filter(member, filter, including, path)) kept[key] = *part;
    }
  }
  return kept.is_null() ? std::nullopt : std::optional(kept);
}

Json random_tree(test::Random& random, int depth) {
  if (depth > 0 && random.chance(depth / 4.0)) return random.below(100);
  const bool is_array = depth > 0 && random.chance(0.3);
  Json tree;
  for (std::int64_t n = random.between(1, 3); n > 0; --n) {
    is_array ? tree.push_back(random_tree(random, depth + 1))
             : void(tree[random.word(1, 2, "ab")] = random_tree(random, depth + 1));
  }
  return tree;
}

TEST(FilterPath, AgreesWithTestingEachLeafsPath) {
  test::Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const Json tree = random_tree(random, 0);
    const bool including = random.chance(0.5);
    std::vector<std::string> names(random.between(1, 3));
    std::string filter = including ? "" : "-";
    for (std::string& name : names) filter += (name = random.pick<std::string>({"a", "b", "a*", "*", "**"})) + '.';
    filter.pop_back();
    const std::string text = round % 2 == 0 ? tree.dump() : pretty_json(tree.dump());
    ASSERT_EQ(Json::parse(filter_paths(text, {filter})).dump(),
              naive_filter(tree, names, including).value_or(Json::object()).dump())
        << filter << " of " << text;
  }
}

TEST(ResponsePipe, GivesTheSameWhereverTheTextIsCut) {
  test::Random random(2);
  for (int round = 0; round < 2000; ++round) {
    const std::string text = random_tree(random, 0).dump();
    const Presentation presentation{.pretty = random.chance(0.5)};
    std::vector<std::string> filters(random.between(0, 2));
    for (std::string& filter : filters)
      filter = random.pick<std::string>({"a", "-b", "*.a", "-**.b", "**.a*", "-a.*.a"});
    const Outlet none;
    ResponsePipe pipe(presentation, filters, none);
    std::string_view unwritten = text;
    for (std::string_view rest = text; !take_json_token(rest).empty() && !rest.empty();) {
      if (random.chance(0.7)) continue;
      pipe.inlet()(unwritten.substr(0, unwritten.size() - rest.size()));
      unwritten = rest;
    }
    ASSERT_EQ(pipe.finish({.body = std::string(unwritten)}).body,
              ResponsePipe(presentation, filters, none).finish({.body = text}).body)
        << text;
  }
}

TEST(FilterPath, KeepsValuesAsWritten) {
  EXPECT_EQ(filter_paths(R"({"a.b":1.50,"a":{"b":2,"c":{}},"d":1.0E7})", {"a\\.b", "a", "d", "-a.b"}),
            R"({"a.b":1.50,"a":{"c":{}},"d":1.0E7})");
}

TEST(FilterPath, ReadsStringsThatEndInBackslashes) {
  EXPECT_EQ(filter_paths(R"({"\u0061":"\\","b":"\\\"}","c":""})", {"a", "c"}), R"({"\u0061":"\\","c":""})");
}

TEST(Pretty, IndentsAsOpenSearchDoes) {
  EXPECT_EQ(pretty_json(R"({"a\"{":[1.50, { }],"b":[]})"),
            "{\n  \"a\\\"{\" : [\n    1.50,\n    { }\n  ],\n  \"b\" : [ ]\n}\n");
}

}  // namespace
}  // namespace troupe
