#include "index/shard/merge_policy.hpp"

#include <gtest/gtest.h>

#include "tests/support/random.hpp"

namespace troupe::test {
namespace {

constexpr std::uint64_t megabyte = 1 << 20;
constexpr std::uint64_t largest_segment = 5120 * megabyte;

/// Segments whose merges take no time.
struct MergeSimulation {
  void add(std::uint64_t bytes, decltype(merge_at_rest)* policy) {
    segments.push_back({bytes, bytes});
    added += bytes;
    merge(policy);
    most_segments = std::max(most_segments, segments.size());
  }

  void merge(decltype(merge_at_rest)* policy) {
    while (const auto range = policy(segments, largest_segment)) {
      const auto first = segments.begin() + range->first;
      for (std::size_t i = 1; i < range->count; ++i) first->live_bytes += first[i].live_bytes;
      first->bytes = first->live_bytes;
      ASSERT_LE(first->bytes, largest_segment);
      rewritten += first->bytes;
      segments.erase(first + 1, first + range->count);
    }
  }

  double rewrites_per_byte() const { return static_cast<double>(rewritten) / static_cast<double>(added); }

  std::vector<MergeCandidate> segments;
  std::uint64_t added = 0;
  std::uint64_t rewritten = 0;
  std::size_t most_segments = 0;
};

TEST(MergePolicy, RewritesALoadRarelyAndEndsItAsFewSegments) {
  for (const auto& [count, most_rewrites] : {std::pair(20, 0.0), {100, 1.0}, {600, 2.5}}) {
    Random random(count);
    MergeSimulation shard;
    for (int i = 0; i < count; ++i) shard.add(random.between(3, 6) * megabyte, merge_while_writing);
    EXPECT_LE(shard.rewrites_per_byte(), most_rewrites) << count;
    EXPECT_LE(shard.most_segments, 21);
    shard.merge(merge_at_rest);
    EXPECT_LE(shard.segments.size(), 2);
  }
}

TEST(MergePolicy, KeepsATrickleOfWritesInFewSegments) {
  MergeSimulation resting;
  resting.add(1000 * megabyte, merge_at_rest);
  for (int i = 0; i < 1000; ++i) resting.add(4000, merge_at_rest);
  EXPECT_LE(resting.most_segments, 4);
  EXPECT_EQ(resting.segments.front().bytes, 1000 * megabyte);

  MergeSimulation busy;
  for (int i = 0; i < 1000; ++i) busy.add(4000, merge_while_writing);
  EXPECT_LE(busy.most_segments, 20);
  EXPECT_LE(busy.rewrites_per_byte(), 12);
}

TEST(MergePolicy, LeavesFullSegmentsAndThoseBeingMergedAlone) {
  std::vector<MergeCandidate> full(40, {4000 * megabyte, 4000 * megabyte});
  EXPECT_FALSE(merge_while_writing(full, largest_segment));
  EXPECT_FALSE(merge_at_rest(full, largest_segment));
  full[7].live_bytes /= 3;
  EXPECT_EQ(merge_while_writing(full, largest_segment), (MergeRange{7, 1}));
  full[7].merging = true;
  EXPECT_FALSE(merge_while_writing(full, largest_segment));
}

TEST(MergePolicy, ForcesTheSmallestNeighboursTogether) {
  const std::vector<MergeCandidate> segments = {{900, 900}, {10, 10}, {20, 20}, {500, 300}, {800, 790}};
  EXPECT_EQ(forced_merges(segments, {1}, largest_segment), (std::vector<MergeRange>{{0, 5}}));
  EXPECT_EQ(forced_merges(segments, {3}, largest_segment), (std::vector<MergeRange>{{1, 3}, {4, 1}}));
  EXPECT_EQ(forced_merges(segments, {.only_expunge_deletes = true}, largest_segment),
            (std::vector<MergeRange>{{3, 1}}));
}

TEST(MergePolicy, FinishesASegmentAtRestOrWhenForced) {
  const std::vector<MergeCandidate> segments = {{900 * megabyte, 900 * megabyte},
                                                {9 * megabyte, 9 * megabyte, false, true}};
  EXPECT_EQ(merge_while_writing(segments, largest_segment), std::nullopt);
  EXPECT_EQ(merge_at_rest(segments, largest_segment), (MergeRange{1, 1}));
  EXPECT_EQ(forced_merges(segments, {.max_segments = 2}, largest_segment), (std::vector<MergeRange>{{1, 1}}));
}

}  // namespace
}  // namespace troupe::test
