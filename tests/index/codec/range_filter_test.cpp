#include "index/codec/range_filter.hpp"

#include <gtest/gtest.h>

#include "index/codec/column_writer.hpp"
#include "tests/support/random.hpp"

namespace troupe {
namespace {

/// A column with an index, beside its values in a row.
struct IndexedColumn {
  IndexedColumn(test::Random& random, DocId doc_count) : present(doc_count) {
    const auto fill = random.pick<double>({1, 1, 0.9, 0.3});
    const bool multi_valued = random.chance(0.3);
    const auto spread = random.pick<std::int64_t>({40, 5000, 1LL << 40, INT64_MAX});
    const auto common_share = random.pick<double>({0, 0, 0.3});
    // From here on the values are in order.
    const DocId ordered = random.chance(0.3) ? random.below(doc_count) : doc_count;
    ColumnWriter writer(bytes, multi_valued, true);
    for (DocId doc = 0; doc < doc_count; ++doc) {
      if (doc != 0 && !random.chance(fill)) continue;
      const std::size_t first = values.size();
      for (auto count = multi_valued ? random.between(1, 3) : 1; count > 0; --count) {
        values.push_back(doc >= ordered ? doc : random.chance(common_share) ? 7 : random.between(-spread, spread));
        docs.push_back(doc);
      }
      std::sort(values.begin() + first, values.end());
      present.set(doc);
      writer.begin_doc();
      for (std::size_t at = first; at < values.size(); ++at) writer.add(values[at]);
    }
    const ColumnLayout layout = writer.finish();
    const std::uint64_t presence = bytes.append_aligned(Presence::encode(present));
    const char* const start = bytes.buffer().append(ByteSink::padding, '\0').data();
    column = layout.open(start, Presence(start + presence, doc_count, present.count()));
  }

  std::vector<ValueBounds> some_ranges(test::Random& random) const {
    std::set<std::int64_t> starts;
    for (auto count = random.pick<int>({1, 1, 1, 3, 20}); count > 0; --count) starts.insert(random.pick(values));
    const auto width = random.pick<std::int64_t>({0, 0, 30, 1LL << 34, 1LL << 57});
    std::vector<ValueBounds> ranges;
    for (const std::int64_t start : starts) {
      if (!ranges.empty()) ranges.back().max = std::min(ranges.back().max, start - 1);
      ranges.push_back({start, std::min(start, INT64_MAX - width) + width});
    }
    return ranges;
  }

  Bitset present;
  std::vector<std::int64_t> values;
  std::vector<DocId> docs;
  ByteSink bytes;
  Column column;
};

void check_ranges(const IndexedColumn& made, const std::vector<ValueBounds>& ranges, test::Random& random) {
  const DocId doc_count = made.present.size();
  Bitset expected(doc_count);
  Bitset even(doc_count);
  for (std::size_t at = 0; at < made.values.size(); ++at) {
    for (const ValueBounds range : ranges) {
      if (made.values[at] < range.min || range.max < made.values[at]) continue;
      expected.set(made.docs[at]);
      if (made.values[at] % 2 == 0) even.set(made.docs[at]);
    }
  }
  RangeFilter filter(made.column, ranges);
  ASSERT_EQ(filter.count().value_or(expected.count()), expected.count());
  RangeFilter screened(made.column, ranges, [](std::int64_t value) { return value % 2 == 0; });
  std::uint64_t skipped = 0;
  for (DocId base = 0; base < doc_count; base += DocWindow::size) {
    DocWindow asked(base);
    asked.fill(random.chance(0.8) ? 0 : base + 4000, doc_count);
    DocWindow kept = asked;
    filter.keep(kept, skipped);
    DocWindow passed = asked;
    screened.keep(passed, skipped);
    asked.intersect(expected.words());
    ASSERT_TRUE(kept == asked) << base;
    asked.intersect(even.words());
    asked.subtract(passed);
    passed.subtract(kept);
    ASSERT_TRUE(asked.none() && passed.none()) << base;
    const DocId from = base + random.below(DocWindow::size);
    const DocId next = filter.next_candidate(from, skipped);
    ASSERT_GE(next, from);
    ASSERT_LE(std::min(next, doc_count), expected.next(from));
  }
}

TEST(RangeFilter, FindsWhatCheckingEachValueFinds) {
  test::Random random(1);
  for (int round = 0; round < 24; ++round) {
    const IndexedColumn made(random, round % 8 == 0 ? 300'000 : random.between(1, 30'000));
    for (int query = 0; query < (round % 8 == 0 ? 3 : 8); ++query)
      ASSERT_NO_FATAL_FAILURE(check_ranges(made, made.some_ranges(random), random)) << round;
  }
}

TEST(NumberIndex, LeavesOutWhatAScanFindsAsQuickly) {
  const auto index_bytes = [](const auto& value_of) {
    ByteSink bytes;
    NumberIndexWriter writer(bytes);
    for (std::int64_t n = 0; n < 50'000; ++n) writer.add(value_of(n));
    writer.finish();
    return bytes.offset();
  };
  EXPECT_LT(index_bytes([](std::int64_t n) { return n * 10 + n % 700; }), 100);
  EXPECT_LT(index_bytes([](std::int64_t n) { return n % 5; }), 200);
  EXPECT_NEAR(index_bytes([](std::int64_t n) { return n * 7919 % 50'021; }), 50'000 * 19 / 8.0, 100);
}

}  // namespace
}  // namespace troupe
