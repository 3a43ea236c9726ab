#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "search/aggregations/framework/bucket_key.hpp"
#include "search/aggregations/sketches/distinct_sketch.hpp"
#include "search/aggregations/sketches/distribution.hpp"
#include "search/aggregations/sketches/sort_numbers.hpp"
#include "tests/support/random.hpp"

namespace troupe::aggs {
namespace {

class Sketches : public testing::Test {
 protected:
  /// The numbers, spread over three sketches and merged.
  Distribution merged(Distribution::Method method, const std::vector<double>& numbers) {
    std::vector<Distribution> parts(4, Distribution(method));
    for (const double number : numbers) parts[1 + random.below(3)].add(number);
    for (std::size_t i = 1; i < parts.size(); ++i) parts[0].merge(parts[i].serialize());
    return parts[0];
  }

  std::vector<double> long_tailed(std::size_t count) {
    std::vector<double> numbers(count);
    for (double& number : numbers) number = std::lognormal_distribution(3.0, 1.5)(random.engine);
    return numbers;
  }

  test::Random random{1};
};

TEST_F(Sketches, DistinctCountsAreExactUpToTheThresholdAndCloseBeyond) {
  for (const std::size_t count : {0, 1, 3000, 3100, 10'000, 45'000, 200'000}) {
    std::vector<std::uint64_t> hashes(count);
    for (std::uint64_t& hash : hashes) hash = random.engine();
    DistinctSketch whole(3000);
    DistinctSketch part(3000);
    whole.add(std::span(hashes).first(count / 2));
    part.add(std::span(hashes).subspan(count / 4));
    whole.merge(part.serialize());
    EXPECT_NEAR(whole.estimate(), count, count <= 3000 ? 0 : 0.03 * count);
  }
}

TEST_F(Sketches, NumbersAreSortedAsByComparing) {
  for (int round = 0; round < 60; ++round) {
    std::vector<double> numbers(random.below(2000));
    const double spread = random.pick<double>({0, 1e-9, 1, 1e300});
    const double middle = random.pick<double>({0, -3, 1e12});
    for (double& number : numbers)
      number = random.chance(0.001) ? -INFINITY : middle + spread * static_cast<double>(random.between(-999, 999)) / 7;
    std::vector<double> compared = numbers;
    std::ranges::sort(compared);
    sort_numbers(numbers);
    ASSERT_EQ(numbers, compared);
  }
}

TEST_F(Sketches, ADigestIsExactForFewNumbersAndCloseInRankForMany) {
  for (const std::size_t count : {1, 7, 1000, 40'000}) {
    std::vector<double> numbers = long_tailed(count);
    Distribution digest = merged({}, numbers);
    std::ranges::sort(numbers);
    EXPECT_LE(digest.clusters().size(), 1000U);
    EXPECT_EQ(digest.percentile(0), numbers.front());
    EXPECT_EQ(digest.percentile(100), numbers.back());
    for (const double percent : {0.1, 1.0, 25.0, 50.0, 90.0, 99.9}) {
      const auto rank = static_cast<std::size_t>(percent / 100 * count);
      const auto found = std::ranges::lower_bound(numbers, digest.percentile(percent)) - numbers.begin();
      EXPECT_NEAR(found, rank, count <= 1000 ? 0 : 0.002 * count);
      EXPECT_NEAR(digest.percent_up_to(numbers[rank]), (rank + 0.5) / count * 100, count <= 1000 ? 1e-9 : 0.2);
    }
  }
}

TEST_F(Sketches, AHistogramOfManyNumbersEqualsAddingEachAsACluster) {
  for (const int digits : {0, 2, 5}) {
    Distribution together({.significant_digits = digits});
    Distribution each({.significant_digits = digits});
    for (int i = 0; i < 40'000; ++i) {
      const auto number = static_cast<double>(random.skewed(5000)) / 4;
      together.add(number);
      each.add(number, 1);
    }
    EXPECT_EQ(together.serialize(), each.serialize());
  }
}

TEST_F(Sketches, AHistogramKeepsItsSignificantDigits) {
  std::vector<double> numbers = long_tailed(20'000);
  Distribution histogram = merged({.significant_digits = 3}, numbers);
  std::ranges::sort(numbers);
  for (const int percent : {1, 50, 99, 100})
    EXPECT_NEAR(histogram.percentile(percent) / numbers[percent * 200 - 1], 1, 1e-3);
}

TEST(BucketKeys, NumbersOfAnyTypeOrderAsTheirKeys) {
  const std::vector<WideNumber> ascending = {-INFINITY, -1e30,  INT64_MIN,  INT64_MIN + 1, -0.5,
                                             0,         1,      1.5,        0x1p53,        (1LL << 53) + 1,
                                             INT64_MAX, 0x1p63, UINT64_MAX, 1e30};
  for (std::size_t i = 0; i < ascending.size(); ++i) {
    EXPECT_EQ(key_number(number_key(ascending[i])), ascending[i]);
    EXPECT_TRUE(i == 0 || number_key(ascending[i - 1]) < number_key(ascending[i]));
  }
}

TEST(BucketKeys, TuplesOrderPartByPart) {
  test::Random random(2);
  const auto part = [&] {
    return random.chance(0.2) ? std::nullopt : std::optional(random.word(0, 3, {"\0\1a\xff", 4}));
  };
  for (int round = 0; round < 2000; ++round) {
    const PartOrder order{round % 2 == 0, round % 2 != 0};
    const std::pair a(part(), part());
    const std::pair b(part(), part());
    const auto key = [&](const auto& tuple) {
      std::string bytes;
      append_key_part(bytes, tuple.first, order);
      append_key_part(bytes, tuple.second, order);
      return bytes;
    };
    ASSERT_EQ(key(a) < key(b), order.descending ? b < a : a < b);
    const std::string bytes = key(a);
    std::string_view rest = bytes;
    ASSERT_EQ(take_key_part(rest, order), a.first);
    ASSERT_EQ(take_key_part(rest, order), a.second);
  }
}

}  // namespace
}  // namespace troupe::aggs
