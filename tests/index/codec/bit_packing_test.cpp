#include "index/codec/bit_packing.hpp"

#include <gtest/gtest.h>

#include "index/codec/byte_sink.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

template <class T = std::uint32_t>
std::vector<T> values_of_width(test::Random& random, std::size_t count, unsigned bits) {
  std::vector<T> values(count);
  for (T& value : values) value = bits == 0 ? 0 : random.engine() >> (64 - bits);
  return values;
}

template <class T>
std::string packed_with_padding(const std::vector<T>& values, unsigned bits) {
  std::string packed;
  append_packed(packed, values, bits);
  EXPECT_EQ(packed.size(), packed_bytes(values.size(), bits));
  return packed.append(ByteSink::padding, '\xFF');
}

TEST(BitPacking, EveryWidthComesBackAsValuesAndAsGaps) {
  test::Random random(1);
  for (unsigned bits = 0; bits <= 32; ++bits) {
    const auto values = values_of_width(random, random.between(1, 200), bits);
    const std::string packed = packed_with_padding(values, bits);
    std::vector<std::uint32_t> plain(values.size() + 8);
    std::vector<std::uint32_t> sums(values.size() + 8);
    unpack_bits(packed.data(), bits, values.size(), plain.data());
    unpack_gaps(packed.data(), bits, values.size(), 7, sums.data());
    for (std::uint32_t i = 0, sum = 7; i < values.size(); ++i) {
      ASSERT_EQ(read_packed(packed.data(), i, bits), values[i]) << bits;
      ASSERT_EQ(plain[i], values[i]) << bits;
      ASSERT_EQ(sums[i], sum += values[i] + 1) << bits;
    }
  }
}

TEST(BitPacking, RangesKeepWhatComparingEachValueKeeps) {
  test::Random random(2);
  for (unsigned bits = 1; bits <= 64; bits = bits == 57 ? 64 : bits + 1) {
    const auto values = values_of_width<std::uint64_t>(random, 256, bits);
    const auto [low, high] = std::minmax({random.pick(values), random.pick(values)});
    const std::vector<std::uint64_t> before = {~0ULL, 0, random.engine(), random.engine()};
    std::vector<std::uint64_t> words = before;
    keep_packed_range(packed_with_padding(values, bits).data(), bits, low, high, words);
    for (std::size_t i = 0; i < values.size(); ++i) {
      const bool wanted = (before[i / 64] >> (i % 64) & 1) != 0 && low <= values[i] && values[i] <= high;
      ASSERT_EQ((words[i / 64] >> (i % 64) & 1) != 0, wanted) << bits;
    }
  }
}

TEST(BitPacking, SetBitsExpandAtAnyDensity) {
  test::Random random(3);
  for (const double density : {0.0, 0.01, 0.13, 0.5, 1.0}) {
    std::vector<std::uint64_t> words(20);
    std::vector<std::uint32_t> expected;
    for (std::uint32_t bit = 0; bit < words.size() * 64; ++bit) {
      if (!random.chance(density)) continue;
      words[bit / 64] |= 1ULL << (bit % 64);
      expected.push_back(4096 + bit);
    }
    std::vector<std::uint32_t> found(expected.size() + 16);
    found.resize(expand_bits(words, 4096, found.data()));
    EXPECT_EQ(found, expected);
  }
}

}  // namespace
}  // namespace troupe
