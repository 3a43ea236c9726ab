#include <gtest/gtest.h>
#include <re2/re2.h>

#include <algorithm>
#include <set>

#include "base/utf8.hpp"
#include "search/query/terms/fuzzy_terms.hpp"
#include "search/query/terms/term_grams.hpp"
#include "search/query/terms/term_pattern.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe {
namespace {

const std::vector<std::string> letters = {"a", "b", "B", "c", "é", "삼", "성", "😀"};

std::string random_word(test::Random& random, int longest) {
  std::string word;
  for (auto left = random.between(1, longest); left > 0; --left) word += random.pick(letters);
  return word;
}

/// In the syntax that Lucene and RE2 share.
std::string random_regexp(test::Random& random, int depth) {
  if (depth == 0)
    return random.chance(0.7) ? random.pick(letters) : random.pick<std::string>({".", "[a-c]", "[^b삼]", "[é-성]"});
  const std::string one = random_regexp(random, depth - 1);
  if (random.chance(0.3)) return "(" + one + ")" + random.pick<std::string>({"*", "+", "?", "{2}", "{1,3}", "{2,}"});
  const std::string other = random_regexp(random, depth - 1);
  return random.chance(0.3) ? "(" + one + "|" + other + ")" : one + other;
}

std::uint32_t edit_distance(const std::u32string& a, const std::u32string& b, bool transpositions) {
  std::vector edits(a.size() + 1, std::vector<std::uint32_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      edits[i][j] = i == 0 || j == 0 ? i + j
                                     : std::min({edits[i - 1][j] + 1, edits[i][j - 1] + 1,
                                                 edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (transpositions && i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        edits[i][j] = std::min(edits[i][j], edits[i - 2][j - 2] + 1);
    }
  }
  return edits.back().back();
}

class Dictionary : public testing::Test {
 protected:
  Dictionary() {
    while (words.size() < 600) words.insert(random_word(random, 6));
    index.add(Json::object({{"k", Json::Array(words.begin(), words.end())}}).dump());
    field = index.context().snapshot().segments()[0].segment->field("k");
  }

  void expect_selects(const TermPattern& pattern, const std::function<bool(const std::string&)>& fits) {
    std::vector<std::string> expected;
    for (const std::string& word : words) {
      ASSERT_EQ(pattern.accepts(word), fits(word)) << word;
      if (fits(word)) expected.push_back(word);
    }
    std::vector<std::string> selected;
    const auto take = [&](TermDictionary::Cursor& cursor) { selected.emplace_back(cursor.term()); };
    pattern.select(field->terms(), take);
    EXPECT_EQ(std::exchange(selected, {}), expected);
    pattern.select_in(*field, take);
    EXPECT_EQ(selected, expected);
  }

  test::Random random{1};
  std::set<std::string> words;
  test::TestIndex index{R"({"properties": {"k": {"type": "keyword"}}})"};
  const SegmentField* field;
};

TEST_F(Dictionary, RegularExpressionsSelectWhatRe2Matches) {
  for (int round = 0; round < 150; ++round) {
    const std::string text = random_regexp(random, 3);
    SCOPED_TRACE(text);
    const RE2 reference(text);
    expect_selects(*regexp_pattern(text), [&](const std::string& word) { return RE2::FullMatch(word, reference); });
  }
}

TEST_F(Dictionary, IntersectionAndComplementAreThoseOfSets) {
  for (int round = 0; round < 60; ++round) {
    const RE2 one(random_regexp(random, 1) + ".*");
    const RE2 other(".*" + random_regexp(random, 2));
    const std::string text = one.pattern() + "&~(" + other.pattern() + ")";
    SCOPED_TRACE(text);
    expect_selects(*regexp_pattern(text, RegexpFlags::parse("INTERSECTION|COMPLEMENT")),
                   [&](const std::string& word) { return RE2::FullMatch(word, one) && !RE2::FullMatch(word, other); });
  }
}

TEST_F(Dictionary, WildcardsSelectWhatTheirExpressionsMatch) {
  for (int round = 0; round < 100; ++round) {
    std::string wildcard;
    std::string regexp;
    for (auto left = random.between(1, 5); left > 0; --left) {
      const std::string part = random.chance(0.5) ? random.pick(letters) : random.chance(0.5) ? "*" : "?";
      wildcard += part;
      regexp += part == "*" ? ".*" : part == "?" ? "." : part;
    }
    SCOPED_TRACE(wildcard);
    const RE2 reference(regexp);
    expect_selects(*wildcard_pattern(wildcard),
                   [&](const std::string& word) { return RE2::FullMatch(word, reference); });
  }
}

TEST_F(Dictionary, TheTextsThatAPatternRequiresLoseNoTerm) {
  for (int round = 0; round < 150; ++round) {
    const std::string text = ".*" +
                             random.pick<std::string>({random_word(random, 4), random_regexp(random, 3),
                                                       "(" + random_word(random, 3) + "|bac)+"}) +
                             random.pick<std::string>({"", ".*", ".*" + random_word(random, 3)});
    // Lucene does not fold the case of a range.
    const bool ignore_case = text.find('[') == std::string::npos && random.chance(0.5);
    SCOPED_TRACE(text);
    const RE2 reference((ignore_case ? "(?i)" : "") + text);
    expect_selects(*regexp_pattern(text, RegexpFlags::all, ignore_case),
                   [&](const std::string& word) { return RE2::FullMatch(word, reference); });
  }
  EXPECT_LT(field->derived<TermGrams>()->groups_with({{"xyzxyz"}}).count(), 4);
}

TEST_F(Dictionary, FuzzyTermsAreThoseWithinTheEditDistance) {
  for (int round = 0; round < 100; ++round) {
    const std::string word = random_word(random, 6);
    const std::uint32_t most = random.below(3);
    const std::size_t fixed = std::min<std::size_t>(random.skewed(3), utf8::length(word));
    const bool transpositions = random.chance(0.5);
    const FuzzyTerms fuzzy(word, most, fixed, transpositions);
    const std::u32string codes = utf8::code_points(word);
    std::vector<std::pair<std::string, std::uint32_t>> expected;
    for (const std::string& term : words) {
      const std::u32string other = utf8::code_points(term);
      if (!other.starts_with(codes.substr(0, fixed))) continue;
      const std::uint32_t edits = edit_distance(codes.substr(fixed), other.substr(fixed), transpositions);
      ASSERT_EQ(fuzzy.match(term).has_value(), edits <= most) << word << ' ' << term;
      if (edits <= most) expected.emplace_back(term, edits);
    }
    decltype(expected) selected;
    const auto take = [&](auto& cursor, FuzzyTerms::Match match) { selected.emplace_back(cursor.term(), match.edits); };
    fuzzy.select(field->terms(), take);
    EXPECT_EQ(std::exchange(selected, {}), expected) << word;
    fuzzy.select_in(*field, take);
    EXPECT_EQ(selected, expected) << word;
  }
}

TEST(TermPattern, IntervalsHoldTheNumbersBetweenTheirEnds) {
  const TermPatternPtr any_width = regexp_pattern("<7-213>");
  const TermPatternPtr three_wide = regexp_pattern("<007-213>");
  for (int number = 0; number < 1000; ++number) {
    const bool within = number >= 7 && number <= 213;
    EXPECT_EQ(any_width->accepts(std::to_string(number)), within);
    EXPECT_EQ(any_width->accepts(fmt::format("{:05}", number)), within);
    EXPECT_EQ(three_wide->accepts(fmt::format("{:03}", number)), within);
    EXPECT_EQ(three_wide->accepts(std::to_string(number)), within && number >= 100);
  }
}

TEST(TermPattern, KnowsLucenesOtherSigns) {
  EXPECT_TRUE(regexp_pattern(R"("a.b"\d\W@)")->accepts("a.b7-rest"));
  EXPECT_FALSE(regexp_pattern(R"("a.b")")->accepts("axb"));
  EXPECT_FALSE(regexp_pattern("a#")->accepts("a#"));
  EXPECT_TRUE(regexp_pattern("a#", RegexpFlags::parse("NONE"))->accepts("a#"));
  EXPECT_TRUE(regexp_pattern("~a")->accepts("~a"));
  EXPECT_TRUE(regexp_pattern("")->accepts(""));
  EXPECT_TRUE(caseless_pattern("aB*")->accepts("Ab*"));
  EXPECT_TRUE(wildcard_pattern(R"(\**)")->accepts("*a"));
  EXPECT_FALSE(wildcard_pattern(R"(\**)")->accepts("a*"));
}

TEST(TermPattern, CompletionAsksAboutTheStartOfAText) {
  EXPECT_TRUE(regexp_pattern("n[ei]r")->read_start_of("nirvana").fits);
  EXPECT_FALSE(regexp_pattern("n[ei]r")->read_start_of("ni").fits);
}

TEST(TermPattern, RefusesWhatIsMalformedOrTooComplex) {
  const auto refusal = [](const std::string& text) { return test::error_of([&] { regexp_pattern(text); }); };
  EXPECT_EQ(refusal("(a"), "400 illegal_argument_exception: expected ')' at position 2");
  EXPECT_EQ(
      refusal("[ab]*a[ab]{20}"),
      "400 too_complex_to_determinize_exception: Determinizing the pattern would require more than 10000 states.");
  EXPECT_EQ(refusal(std::string(9999, '(')),
            "400 illegal_argument_exception: groups are nested too deeply at position 250");
  EXPECT_EQ(refusal("a" + std::string(9999, '+')), "400 illegal_argument_exception: the pattern is nested too deeply");
  for (const char* text : {"a{2,1}", "a{", "[b-a]", "[a", "a\\", "<1>", "\"a", "a)", "\\q", "a{99999999999}"}) {
    EXPECT_TRUE(refusal(text).starts_with("400")) << text;
  }
}

}  // namespace

}  // namespace troupe
