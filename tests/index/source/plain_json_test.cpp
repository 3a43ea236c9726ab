#include "index/source/plain_json.hpp"

#include <gtest/gtest.h>

#include "tests/support/random.hpp"

namespace troupe::test {
namespace {

std::string random_json_text(Random& random, int depth) {
  if (depth == 0 || random.chance(0.3)) {
    return random.pick<std::string>({"null",
                                     "true",
                                     "0",
                                     "-0",
                                     "-0.0",
                                     "17",
                                     "1.50",
                                     "1e3",
                                     "1e-400",
                                     "1e400",
                                     "0.1",
                                     "9223372036854775808",
                                     "-9223372036854775809",
                                     "123456789012345678901234",
                                     "\"\"",
                                     R"("a\n\"\u00e9\u0000")",
                                     "\"한😀\"",
                                     R"("\ud83d\ude00")",
                                     R"("\ud83d")",
                                     R"("\ude00")"});
  }
  const bool object = random.chance(0.6);
  std::string text;
  for (int left = random.below(4); left > 0; --left) {
    if (object) text += '"' + random.word(0, 2, "abc") + "\": ";
    text += random_json_text(random, depth - 1) + (left > 1 ? "," : "");
  }
  return object ? '{' + text + '}' : '[' + text + ']';
}

TEST(PlainJson, GivesWhatTheGeneralParserDoesOrNothing) {
  Random random(1);
  int parsed = 0;
  for (int round = 0; round < 3000; ++round) {
    std::string text = random_json_text(random, 3);
    if (random.chance(0.3))
      text.replace(random.below(text.size()), random.below(2), random.word(0, 1, "{}\":,.0 \t\\/\x01\xC3"));
    const std::optional<Json> plain = parse_plain_json(text);
    if (!plain) continue;
    ++parsed;
    ASSERT_EQ(plain->dump(), Json::parse(text).dump()) << text;
  }
  EXPECT_GT(parsed, 500);
}

}  // namespace
}  // namespace troupe::test
