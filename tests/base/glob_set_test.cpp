#include <algorithm>

#include "base/glob_set.hpp"

#include <gtest/gtest.h>

#include "base/glob.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// With `whole` false, whether the text can be continued to fit.
bool fits_naively(std::string_view pattern, std::string_view text, bool whole) {
  if (text.empty()) return !whole || pattern.find_first_not_of('*') == std::string_view::npos;
  if (pattern.empty()) return false;
  if (pattern[0] != '*') return pattern[0] == text[0] && fits_naively(pattern.substr(1), text.substr(1), whole);
  return fits_naively(pattern.substr(1), text, whole) || fits_naively(pattern, text.substr(1), whole);
}

TEST(GlobSet, AnswersAsEachPatternTriedInTurn) {
  test::Random random(1);
  for (int round = 0; round < 3000; ++round) {
    std::vector<std::string> patterns(random.below(12));
    for (std::string& pattern : patterns) pattern = random.word(0, 5, "aabbc*");
    const std::string text = random.word(0, 5, "abc");
    std::optional<std::size_t> last;
    bool reached = false;
    for (std::size_t i = 0; i < patterns.size(); ++i) {
      ASSERT_EQ(glob_match(patterns[i], text), fits_naively(patterns[i], text, true)) << patterns[i] << ' ' << text;
      if (glob_match(patterns[i], text)) last = i;
      reached = reached || fits_naively(patterns[i], text, false);
    }
    const GlobSet set(patterns);
    ASSERT_EQ(set.last_match(text), last) << testing::PrintToString(patterns) << text;
    ASSERT_EQ(set.reaches(text), reached) << testing::PrintToString(patterns) << text;
  }
}

TEST(GlobSet, OverlapsAnotherIfSomeTextFitsBoth) {
  std::vector<std::string> texts{""};
  for (std::size_t i = 0; texts[i].size() < 6; ++i) {
    for (const char letter : {'a', 'b'}) texts.push_back(texts[i] + letter);
  }
  test::Random random(2);
  for (int round = 0; round < 500; ++round) {
    const auto random_set = [&] { return GlobSet(std::vector{random.word(1, 4, "ab*"), random.word(1, 4, "aabb*")}); };
    const GlobSet one = random_set();
    const GlobSet other = random_set();
    const auto fits_both = [&](const std::string& text) { return one.matches(text) && other.matches(text); };
    ASSERT_EQ(one.overlaps(other), std::ranges::any_of(texts, fits_both)) << round;
  }
}

}  // namespace
}  // namespace troupe
