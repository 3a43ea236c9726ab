#include <gtest/gtest.h>

#include "base/error.hpp"
#include "index/mapping/source_value.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

std::string random_json(test::Random& random, int depth) {
  static const std::vector<std::string> scalars{"0",
                                                "-1",
                                                "1.50",
                                                "2e3",
                                                "-0.0",
                                                "18446744073709551616",
                                                "true",
                                                "false",
                                                "null",
                                                R"("")",
                                                R"("a\n\u00e9\ud83d\ude00")",
                                                R"("한글")"};
  const bool object = depth == 0 || random.chance(0.5);
  if (depth > 3 || (depth > 0 && random.chance(0.6))) return random.pick(scalars) + (random.chance(0.2) ? " \n" : "");
  std::string text;
  for (std::uint32_t count = random.below(4); count > 0; --count) {
    text += (text.empty() ? "" : ",") + (object ? '"' + random.word(1, 2, "abcd") + "\": " : "") +
            random_json(random, depth + 1);
  }
  return object ? '{' + text + '}' : '[' + text + ']';
}

TEST(SourceReader, TakesAndRefusesWhatTheRequestParserDoes) {
  test::Random random(1);
  SourceReader reader;
  for (int round = 0; round < 8000; ++round) {
    std::string source = random_json(random, 0);
    if (random.chance(0.6)) {
      source.replace(random.below(source.size() + 1), random.below(2), random.word(0, 1, "{}[],:\"\\0e.-x \xC3"));
    }
    const std::string original = source;
    Json expected;
    Json actual;
    try {
      expected = Json::parse(source);
    } catch (const Error&) {
    }
    try {
      actual = reader.read(source).to_json();
    } catch (const Error&) {
    }
    ASSERT_EQ(actual.dump(), expected.is_object() ? expected.dump() : "null") << original;
    // Only half of a surrogate pair sends valid JSON the slow way.
    ASSERT_TRUE(source == original || source.find("\\ufffd") != std::string::npos) << original;
  }
}

TEST(SourceReader, RemovesCommentsAndAByteOrderMark) {
  std::string source = "\xEF\xBB\xBF{\"a\": /* one */ 1}";
  SourceReader reader;
  EXPECT_EQ((*reader.read(source).begin()).text, "1");
  EXPECT_EQ(source, R"({"a":1})");
}

TEST(SourceReader, RefusesDeepNesting) {
  std::string source = "{\"a\":" + std::string(100'000, '[') + std::string(100'000, ']') + '}';
  EXPECT_THROW(SourceReader().read(source), Error);
}

}  // namespace
}  // namespace troupe
