#include "index/source/source_filter.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "base/glob.hpp"
#include "index/source/source_index.hpp"
#include "index/source/source_rules.hpp"
#include "index/source/source_text.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// Nested objects and arrays, none of them empty, with keys and strings that need escaping.
Json random_source(test::Random& random, int depth, bool object) {
  if (!object && (depth == 0 || random.chance(0.5))) return random.pick<Json>({1, true, nullptr, "a\\", "\"}],", "글"});
  const bool as_array = !object && random.chance(0.3);
  Json value;
  for (std::int64_t n = random.between(1, 3); n > 0; --n) {
    const Json item = random_source(random, depth - 1, false);
    if (as_array) {
      value.push_back(item);
    } else {
      value[random.pick<std::string>({"a", "b", "ab", "a.b", "q\""})] = item;
    }
  }
  return value;
}

using Leaves = std::vector<std::pair<std::string, std::string>>;

void append_leaves(const Json& value, const std::string& path, Leaves& out) {
  if (value.is_array()) {
    for (const Json& item : value.items()) append_leaves(item, path, out);
  } else if (value.is_object()) {
    for (const auto& [key, item] : value.members())
      append_leaves(item, path.empty() ? key : fmt::format("{}.{}", path, key), out);
  } else {
    out.emplace_back(path, value.dump());
  }
}

Leaves leaves_of(const Json& source) {
  Leaves leaves;
  append_leaves(source, "", leaves);
  return leaves;
}

bool covers(const std::vector<std::string>& patterns, const std::string& path) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return glob_match(pattern, path) || glob_match(pattern + ".*", path);
  });
}

TEST(SourceFilter, KeepsTheLeavesThatAreIncludedAndNotExcluded) {
  test::Random random(1);
  const std::vector<std::string> patterns = {"a", "b", "a.b", "a*", "*.b", "*b", "a.*.a", "q\"", "ab.a"};
  for (int round = 0; round < 1500; ++round) {
    const Json source = random_source(random, 3, true);
    SourceFilter filter;
    while (random.chance(0.6)) filter.includes.push_back(random.pick(patterns));
    while (random.chance(0.4)) filter.excludes.push_back(random.pick(patterns));
    Leaves expected = leaves_of(source);
    std::erase_if(expected, [&](const auto& leaf) {
      return covers(filter.excludes, leaf.first) || !(filter.includes.empty() || covers(filter.includes, leaf.first));
    });
    ASSERT_EQ(leaves_of(Json::parse(filter.apply(source.dump()))), expected)
        << source.dump() << filter.to_json().dump();
  }
}

TEST(SourceRules, KeepWhatIsVisibleAndWhatIsSparedAndNothingElse) {
  test::Random random(2);
  const std::vector<std::string> patterns = {"a", "b", "a.b", "a*", "*.b", "ab.a"};
  const std::vector<std::string> paths = {"a", "b", "a.b", "ab.a", "a.b.a"};
  for (int round = 0; round < 1500; ++round) {
    const Json source = random_source(random, 3, true);
    SourceFilter filter{.enabled = random.chance(0.9), .excludes = {random.pick(patterns)}};
    while (random.chance(0.4)) filter.includes.push_back(random.pick(patterns));
    const std::string stored = random.pick(paths);
    const std::string nested = random.pick(paths);
    SparedPaths spared;
    spared.add_value(stored);
    spared.add_objects(nested);
    const SourceRules rules(filter, spared);
    const std::string written = source.dump();
    const std::string kept = rules.kept(written);
    SCOPED_TRACE(fmt::format("{} {} {} {}", written, filter.to_json().dump(), stored, nested));

    Leaves expected = leaves_of(source);
    std::erase_if(expected, [&](const auto& leaf) {
      const bool included = filter.includes.empty() || covers(filter.includes, leaf.first);
      return !covers({stored}, leaf.first) && !(filter.enabled && included && !covers(filter.excludes, leaf.first));
    });
    ASSERT_EQ(leaves_of(Json::parse(kept)), expected);
    ASSERT_EQ(rules.visible(kept), rules.visible(written));
    ASSERT_EQ(rules.kept(kept), kept);
    const auto objects_in = [&](std::string_view text) {
      std::vector<std::string_view> items;
      find_source_items(text, nested, items);
      return std::ranges::count_if(items, [](std::string_view item) { return item.starts_with('{'); });
    };
    ASSERT_EQ(objects_in(kept), objects_in(written));
  }
}

TEST(SourceIndex, FindsWhatASearchOfTheTextFinds) {
  test::Random random(7);
  for (int round = 0; round < 300; ++round) {
    const std::string source = ' ' + random_source(random, 4, true).dump();
    SourceIndex index(source);
    for (int lookup = 0; lookup < 40; ++lookup) {
      std::string path;
      for (std::int64_t n = random.between(1, 4); n > 0; --n)
        path += (path.empty() ? "" : ".") + random.pick<std::string>({"a", "b", "ab", "q\""});
      std::vector<std::string_view> found;
      std::vector<std::string_view> expected;
      index.find(path, found);
      find_source_values(source, path, expected);
      ASSERT_EQ(found, expected) << source << path;
    }
  }
}

TEST(SourceFilter, KeepsTheSpellingOfValues) {
  const SourceFilter filter{.includes = {"n", "o"}, .excludes = {"o.x"}};
  EXPECT_EQ(filter.apply(R"( { "n" : 1.50e3, "m": 2, "o": { "x": [] } })"), R"({"n":1.50e3,"o":{}})");
}

TEST(SourceText, FindsTheValuesOfAPathThroughArraysAndDottedKeys) {
  const std::string_view source = R"({"a": [{"b": [1, [null, 2]]}, 7, [{"b": 3}]], "a.b": {"c": 4}, "ab": 5})";
  std::vector<std::string_view> items;
  find_source_items(source, "a.b", items);
  EXPECT_EQ(items, (std::vector<std::string_view>{"1", "2", "3", R"({"c": 4})"}));
}

}  // namespace
}  // namespace troupe
