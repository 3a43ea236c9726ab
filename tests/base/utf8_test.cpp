#include "base/utf8.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <utility>
#include <vector>

#include "base/wtf8.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// Table 3-7 of the Unicode Standard: the least and the greatest value of each byte of a well-formed sequence.
const std::vector<std::vector<std::pair<int, int>>> well_formed_sequences = {
    {{0x00, 0x7F}},
    {{0xC2, 0xDF}, {0x80, 0xBF}},
    {{0xE0, 0xE0}, {0xA0, 0xBF}, {0x80, 0xBF}},
    {{0xE1, 0xEC}, {0x80, 0xBF}, {0x80, 0xBF}},
    {{0xED, 0xED}, {0x80, 0x9F}, {0x80, 0xBF}},
    {{0xEE, 0xEF}, {0x80, 0xBF}, {0x80, 0xBF}},
    {{0xF0, 0xF0}, {0x90, 0xBF}, {0x80, 0xBF}, {0x80, 0xBF}},
    {{0xF1, 0xF3}, {0x80, 0xBF}, {0x80, 0xBF}, {0x80, 0xBF}},
    {{0xF4, 0xF4}, {0x80, 0x8F}, {0x80, 0xBF}, {0x80, 0xBF}}};

/// Takes off a well-formed sequence; or else the longest start of one, and at least a byte.
std::optional<char32_t> take_by_table(std::string_view& text) {
  const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(text[at]); };
  std::size_t size = 0;
  std::optional<char32_t> code;
  for (const auto& row : well_formed_sequences) {
    while (size < std::min(row.size(), text.size()) && byte(size) >= row[size].first && byte(size) <= row[size].second)
      ++size;
    if (size == row.size()) {
      char32_t bits = size == 1 ? byte(0) : byte(0) & 0x7F >> size;
      for (std::size_t at = 1; at < size; ++at) bits = bits << 6 | (byte(at) & 0x3F);
      code = bits;
    }
    if (size > 0) break;
  }
  text.remove_prefix(std::max<std::size_t>(size, 1));
  return code;
}

TEST(Utf8, ReadsAnyBytesAsTheStandardSays) {
  test::Random random(1);
  for (int round = 0; round < 20000; ++round) {
    const std::string text =
        random.word(0, 6, "a\x7F\x80\x8F\x90\x9F\xA0\xBF\xC0\xC2\xDF\xE0\xE1\xED\xEF\xF0\xF1\xF4\xF5\xFF");
    std::u32string expected;
    bool valid = true;
    for (std::string_view rest = text; !rest.empty();) {
      const std::optional<char32_t> code = take_by_table(rest);
      valid = valid && code;
      expected += code.value_or(0xFFFD);
      ASSERT_EQ(utf8::advance(text, 0, expected.size()), text.size() - rest.size());
    }
    ASSERT_EQ(utf8::code_points(text), expected) << testing::PrintToString(text);
    ASSERT_EQ(utf8::is_valid(text), valid) << testing::PrintToString(text);
  }
}

TEST(Utf8, CountsAndCutsAtWholeCodePoints) {
  using Spelling = std::pair<std::string, std::u16string>;
  const std::vector<Spelling> characters = {{"a", u"a"}, {"é", u"é"}, {"한", u"한"}, {"😀", u"😀"}};
  test::Random random(2);
  for (int round = 0; round < 500; ++round) {
    std::vector<Spelling> starts(1);
    for (auto count = random.below(8); count > 0; --count) {
      const Spelling added = random.pick(characters);
      starts.emplace_back(starts.back().first + added.first, starts.back().second + added.second);
    }
    const std::string& text = starts.back().first;
    EXPECT_EQ(utf8::length(text), starts.size() - 1);
    EXPECT_EQ(utf8::is_ascii(text), text.size() == starts.size() - 1);
    EXPECT_EQ(utf8::to_utf16(text), starts.back().second);
    EXPECT_EQ(utf8::utf16_length(text), starts.back().second.size());

    const std::size_t limit = random.below(text.size() + 3);
    std::string within_bytes;
    std::string within_units;
    std::size_t boundary = text.size();
    for (const auto& [bytes, units] : starts) {
      if (bytes.size() <= limit) within_bytes = bytes;
      if (units.size() <= limit) within_units = bytes;
      if (bytes.size() >= limit) boundary = std::min(boundary, bytes.size());
    }
    EXPECT_EQ(utf8::prefix(text, limit), within_bytes);
    EXPECT_EQ(utf8::utf16_prefix(text, limit), within_units);
    EXPECT_EQ(utf8::boundary_from(text, limit), boundary);
  }
  EXPECT_EQ(utf8::prefix("\x80\x80\x80", 2), "");
}

TEST(Utf8, OnlyWtf8ReadsASurrogateBack) {
  for (UChar32 code = 0; code <= 0x10FFFF; code += code < 0x11000 ? 1 : 255) {
    std::string text;
    utf8::append(text, code);
    ASSERT_EQ(wtf8::at(text, 0), code);
    ASSERT_EQ(utf8::code_points(text), U_IS_SURROGATE(code) ? std::u32string(3, 0xFFFD) : std::u32string(1, code));
  }
}

}  // namespace
}  // namespace troupe
