#include "base/murmur3.hpp"

#include <gtest/gtest.h>

#include "base/bytes.hpp"
#include "base/utf8.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

// SMHasher's check: the hash of the hashes of {}, {0}, {0, 1} and so on, each with a seed of its own.
TEST(Murmur3, HasItsPublishedVerificationValue) {
  std::string key;
  std::string hashes;
  for (int size = 0; size < 256; key += static_cast<char>(size++)) append_fixed(hashes, murmur3(key, 256 - size));
  EXPECT_EQ(static_cast<std::uint32_t>(murmur3(hashes, 0)), 0xB0F57EE3);
}

TEST(Murmur3, HashesATextAsItsUtf16Copy) {
  test::Random random(1);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random.below(9); count > 0; --count) {
      text += random.pick<std::string>({"a", "7", "é", "한", "😀", "\xFF", "\xED\xA0\x80", "\xF0\x9F"});
    }
    std::string bytes;
    for (const char16_t unit : utf8::to_utf16(text)) append_fixed(bytes, unit);
    ASSERT_EQ(murmur3_as_utf16(text), murmur3(bytes, 0)) << testing::PrintToString(text);
  }
}

}  // namespace
}  // namespace troupe
