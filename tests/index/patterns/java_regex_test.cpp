// What patterns mean is compared with Java itself by the scenarios `analysis_patterns` and `script_patterns`.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "index/patterns/regex_matcher.hpp"
#include "index/patterns/stored_patterns.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

using testing::HasSubstr;

std::string random_pattern(test::Random& random, int depth) {
  static const std::vector<std::string> atoms = {"a", "a", "b", "é", "ab", ".", "[ab]", "[^a]", R"(\w)", R"(\s)"};
  static const std::vector<std::string> edges = {"^", "$", R"(\b)", R"(\B)", R"(\G)", R"(\1)", "(?<=a)", "(?<!a|bb)"};
  static const std::vector<std::string> openings = {"(", "(", "(?:", "(?:", "(?>", "(?=", "(?!"};
  static const std::vector<std::string> counts = {"*", "+", "*", "+", "?", "{2}", "{1,3}", "{2,}"};
  std::string pattern;
  for (auto left = random.between(1, 3); left > 0; --left) {
    if (random.chance(0.15)) {
      pattern += random.pick(edges);
    } else {
      const bool grouped = depth > 0 && random.chance(0.5);
      pattern += grouped ? random.pick(openings) + random_pattern(random, depth - 1) + ')' : random.pick(atoms);
      if (random.chance(0.6)) pattern += random.pick(counts) + random.pick<std::string>({"", "", "", "?", "+"});
    }
    if (random.chance(0.1)) pattern += '|';
  }
  return pattern;
}

/// The groups of every match, and then those of a match of the whole text.
std::vector<std::vector<std::uint32_t>> all_matches(const regex::Program& program, std::string_view text) {
  std::vector<std::vector<std::uint32_t>> found;
  for (RegexMatcher each(program, text); each.next();) found.emplace_back(each.groups().begin(), each.groups().end());
  RegexMatcher whole(program, text);
  if (whole.match_whole()) found.emplace_back(whole.groups().begin(), whole.groups().end());
  return found;
}

void expect_same_without_shortcuts(const std::string& pattern, const std::string& text) {
  EXPECT_EQ(all_matches(JavaRegex(pattern).program(), text),
            all_matches(regex::compile(regex::parse(pattern, 0)), text))
      << pattern << " on " << text;
}

std::uint64_t steps_to_find_all(std::string_view pattern, std::string_view text) {
  const JavaRegex regex(pattern);
  RegexMatcher matcher(regex, text);
  while (matcher.next()) {
  }
  return matcher.steps();
}

TEST(JavaRegex, ShortcutsChangeNoMatch) {
  test::Random random(1);
  for (int round = 0; round < 4000; ++round) {
    std::string text;
    for (auto left = random.between(0, 8); left > 0; --left)
      text += random.pick<std::string>({"a", "a", "b", "é", " "});
    expect_same_without_shortcuts(random_pattern(random, 2), text);
  }
}

TEST(JavaRegex, RememberedFailuresChangeNoMatch) {
  test::Random random(2);
  for (int round = 0; round < 300; ++round) {
    // The first branch takes so long to fail that failures are remembered in the second.
    const std::string pattern =
        fmt::format("^(?:.|..)+!|(?:{})+{}", random_pattern(random, 1), random_pattern(random, 0));
    expect_same_without_shortcuts(pattern, random.word(10, 11, "aab "));
  }
}

TEST(JavaRegex, CommonPatternsTakeAFewStepsForEachByte) {
  std::string text;
  for (int i = 0; i < 500; ++i) text += "GET /Shop/item-42?q=우산,  fooBar 200 ";
  text += std::string(5000, ' ') + std::string(5000, 'x') + '.';
  for (const char* pattern : {R"(\W+)", R"(\s+$)", ",", R"([^\p{L}\d]+)", R"((\w+)@(\w+))", "^0+", "<[^>]*>", ".*zz",
                              R"((?<=\p{Lower})(?=\p{Upper}))", R"((\d+)-(?=\d))"}) {
    EXPECT_LT(steps_to_find_all(pattern, text), 8 * text.size()) << pattern;
  }
}

TEST(JavaRegex, NestedRepetitionsTakeNoExponentialTime) {
  EXPECT_LT(steps_to_find_all("(a+)+b", std::string(64, 'a')), 100'000);
}

TEST(JavaRegex, RefusesWhatIsPastItsLimits) {
  const auto refusal = [](const std::string& pattern) { return test::error_of([&] { return JavaRegex(pattern); }); };
  EXPECT_THAT(refusal(std::string(9999, '(')), HasSubstr("Groups are nested too deeply"));
  EXPECT_THAT(refusal(std::string(9999, '[')), HasSubstr("classes are nested too deeply"));
  EXPECT_THAT(refusal(std::string(250'001, 'a')), HasSubstr("may have 250000 bytes"));
  EXPECT_THAT(refusal("(?c)a"), HasSubstr("CANON_EQ"));
}

TEST(StoredRegex, ReadsWhatOnlyIcuHas) {
  const std::pair<const char*, const char*> examples[] = {
      {R"(\U0001F600)", "😀"}, {"a(?#note)b", "ab"},     {R"(\y\x9)", "y\t"},           {R"([.-\s]+)", ".- "},
      {"(?iw)a", "A"},        {R"(\p{Word}+)", "한_1"}, {R"([\p{L}--\p{Lu}]+)", "aé"}, {R"([\b\1]+)", "b1"}};
  for (const auto& [pattern, text] : examples) {
    const std::string given = pattern;
    EXPECT_THAT(test::error_of([&] { return JavaRegex(given); }), HasSubstr("pattern_syntax_exception")) << pattern;
    EXPECT_TRUE(stored_regex(pattern).matches_whole(text)) << pattern;
  }
  EXPECT_FALSE(stored_regex(R"([\p{L}--\p{Lu}])").matches_whole("A"));
  EXPECT_THAT(test::error_of([] { stored_regex("(a"); }), HasSubstr("Unclosed group"));
}

TEST(JavaRegex, TakesAnIndexsPatternOfAnySize) {
  std::string words = "w";
  for (int n = 0; n < 40'000; ++n) words += fmt::format("|w{}", n);
  EXPECT_THAT(test::error_of([&] { return JavaRegex(words); }), HasSubstr("250000 bytes"));
  EXPECT_TRUE(stored_regex(words, RegexFlag::any_size).matches_whole("w39999"));
}

}  // namespace
}  // namespace troupe
