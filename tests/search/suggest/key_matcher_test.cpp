#include "search/suggest/key_matcher.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "search/suggest/string_distance.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// Tries every edit.
bool within_edits(std::string_view a, std::string_view b, std::uint32_t edits, bool transpositions) {
  if (a.empty() || b.empty()) return a.size() + b.size() <= edits;
  const auto rest = [&](std::size_t i, std::size_t j, std::uint32_t cost) {
    return cost <= edits && within_edits(a.substr(i), b.substr(j), edits - cost, transpositions);
  };
  const bool swapped = transpositions && a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return rest(1, 1, a[0] == b[0] ? 0 : 1) || rest(1, 0, 1) || rest(0, 1, 1) || (swapped && rest(2, 2, 1));
}

bool completes(std::string_view key, std::string_view typed, const FuzzyCompletion& options) {
  for (std::size_t size = 0; size <= key.size(); ++size) {
    if (within_edits(key.substr(0, size), typed, options.edits, options.transpositions)) return true;
  }
  return false;
}

TEST(FuzzyKeyMatcher, AgreesWithTryingEveryEditAndSkipsNoMatch) {
  test::Random random(1);
  for (int round = 0; round < 100; ++round) {
    const std::string typed = random.word(3, 6, "abc");
    const FuzzyCompletion options{.edits = random.below(3), .transpositions = random.chance(0.5), .prefix_length = 0};
    std::vector<std::string> keys(60);
    for (std::string& key : keys) key = random.word(1, 7, "abc");
    std::ranges::sort(keys);
    const auto matcher = fuzzy_key_matcher(typed, options);
    std::optional<std::string> decided;
    KeyMatcher::Verdict verdict;
    for (const std::string& key : keys) {
      if (!decided || !key.starts_with(*decided)) {
        verdict = matcher->test(key);
        decided = verdict.decided_by ? std::optional(key.substr(0, *verdict.decided_by)) : std::nullopt;
      }
      ASSERT_EQ(verdict.matches, completes(key, typed, options)) << typed << " " << key;
    }
  }
}

TEST(FuzzyKeyMatcher, CountsAKoreanSyllableAsOneEditOnlyIfAwareOfUnicode) {
  EXPECT_FALSE(fuzzy_key_matcher("삼성잔", {})->test("삼성전자").matches);
  EXPECT_TRUE(fuzzy_key_matcher("삼성잔", {.unicode_aware = true})->test("삼성전자").matches);
}

TEST(StringDistance, ScoresAsOpenSearchDoes) {
  EXPECT_FLOAT_EQ(find_string_distance("damerau_levenshtein")(U"nobl", U"nobel"), 0.75);
  EXPECT_FLOAT_EQ(find_string_distance("levenshtein")(U"nobl", U"nobel"), 0.8);
  EXPECT_FLOAT_EQ(find_string_distance("jaro_winkler")(U"nobl", U"nobel"), 0.9533333);
  EXPECT_FLOAT_EQ(find_string_distance("ngram")(U"nobl", U"nobel"), 0.7);
}

}  // namespace
}  // namespace troupe
