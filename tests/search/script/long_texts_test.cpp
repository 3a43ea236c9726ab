#include <gtest/gtest.h>

#include "search/script/painless/heap.hpp"
#include "search/script/painless/unit_index.hpp"
#include "search/script/painless/utf16.hpp"
#include "tests/support/random.hpp"

namespace troupe::painless {
namespace {

TEST(LongTexts, AreIndexedAsAScanFindsThem) {
  test::Random random(1);
  std::vector<std::string> texts(12);
  for (std::string& text : texts) {
    while (text.size() < 900) text += random.pick<std::string>({"a", "plain text", "é", "한", "😀", "😀😀"});
  }
  Meter meter;
  UnitIndex units(meter);
  for (int round = 0; round < 5000; ++round) {
    std::string_view text = texts[random.below(texts.size())];
    text = text.substr(0, byte_offset(text, random.below(900)));
    const std::size_t index = random.below(unit_count(text) + 3);
    ASSERT_EQ(units.offset(text, index), byte_offset(text, index));
    ASSERT_EQ(units.length(text), unit_count(text));
  }
}

TEST(LongTexts, GrowWithoutChangingTheirEarlierSelves) {
  test::Random random(2);
  Heap heap;
  std::vector<std::pair<Value, std::string>> texts(20, {Value::of_text(""), ""});
  for (int round = 0; round < 5000; ++round) {
    const auto [left, expected] = texts[random.below(texts.size())];
    const std::string right = random.word(0, 40, "abc");
    texts[random.below(texts.size())] = {heap.concatenate(left.text(), right), expected + right};
    for (const auto& [value, text] : texts) ASSERT_EQ(value.text(), text);
  }
}

}  // namespace
}  // namespace troupe::painless
