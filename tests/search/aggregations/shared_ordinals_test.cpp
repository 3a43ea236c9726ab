#include "index/segment/shared_ordinals.hpp"

#include <gtest/gtest.h>

#include <map>

#include "base/fiber.hpp"
#include "tests/support/random.hpp"
#include "tests/support/test_index.hpp"

namespace troupe::test {
namespace {

class TermNumberings : public testing::Test {
 protected:
  SegmentView segment_of(std::size_t term_count) {
    TestIndex index(R"({"properties": {"k": {"type": "keyword"}}})");
    Json source = Json::object({{"k", Json::array()}});
    while (term_count-- > 0) source["k"].push_back(random.word(1, 5, "abcde"));
    index.add(source.dump());
    return index.reader().snapshot->segments().front();
  }

  /// Each term has the ordinal by which the vocabulary knows it, and those compare as the terms do.
  void expect_right(const SharedOrdinals& ordinals, std::span<const SegmentView> segments) {
    const Vocabulary& vocabulary = *ordinals.vocabulary;
    std::map<std::string, Ordinal> seen;
    for (std::size_t i = 0; i < segments.size(); ++i) {
      const TermDictionary& terms = segments[i].segment->field("k")->terms();
      for (Ordinal own = 0; own < terms.size(); ++own) {
        const Ordinal shared = seen[terms.term(own)] = (*ordinals.segments[i])[own];
        ASSERT_EQ(vocabulary.term(shared), terms.term(own));
        ASSERT_EQ(vocabulary.find(terms.term(own)), shared);
      }
    }
    for (auto next = std::next(seen.begin()); next != seen.end(); ++next) {
      ASSERT_TRUE(vocabulary.less(std::prev(next)->second, next->second));
      ASSERT_FALSE(vocabulary.less(next->second, std::prev(next)->second));
    }
  }

  Random random{1};
  TermNumbering numbering{"k"};
};

TEST_F(TermNumberings, HoldWhileSegmentsComeAndGoOnShardsThatNumberAtOnce) {
  std::vector<std::vector<SegmentView>> shards(3);
  for (int round = 0; round < 12; ++round) {
    std::deque<Fiber> fibers;
    for (std::vector<SegmentView>& segments : shards) {
      if (segments.size() > 1 && random.chance(0.4)) segments.erase(segments.begin() + random.below(segments.size()));
      segments.push_back(segment_of(random.pick<std::size_t>({1, 5, 40, 600})));
      fibers.emplace_back([&] { expect_right(*numbering.number(segments), segments); });
    }
    while (!std::ranges::all_of(fibers, [](const Fiber& fiber) { return fiber.state() == Fiber::State::finished; })) {
      if (Fiber& fiber = fibers[random.below(fibers.size())]; fiber.state() != Fiber::State::finished) fiber.resume({});
    }
    for (const std::vector<SegmentView>& segments : shards) numbering.number(segments);
    EXPECT_EQ(numbering.number(shards[0])->vocabulary, numbering.number(shards[2])->vocabulary);
  }
}

TEST_F(TermNumberings, LeaveOtherSegmentsAloneWhenASmallOneComes) {
  std::vector segments{segment_of(500), segment_of(500)};
  const SharedOrdinals before = *numbering.number(segments);
  segments.push_back(segment_of(20));
  const SharedOrdinals after = *numbering.number(segments);
  EXPECT_EQ(after.vocabulary, before.vocabulary);
  EXPECT_EQ(after.segments[1], before.segments[1]);
  EXPECT_GT(after.vocabulary->size(), after.vocabulary->sorted_count());
  expect_right(after, segments);
}

TEST_F(TermNumberings, PassFromOneSnapshotToTheNextAndKeepNothingOfDroppedSegments) {
  const std::size_t memory_left = Vocabulary::memory_left();
  const SegmentView kept = segment_of(100);
  auto first = std::make_unique<Snapshot>(std::vector{kept, segment_of(2000)});
  const std::weak_ptr dropped = first->numbering("uuid", "k").number(first->segments())->segments[1];
  auto second = std::make_unique<Snapshot>(std::vector{kept}, 0, first.get());
  first.reset();
  EXPECT_TRUE(dropped.expired());
  EXPECT_GT(second->ordinal_map_bytes("k"), 0U);
  const std::vector grown{kept, segment_of(600)};
  EXPECT_LE(second->numbering("uuid", "k").number(grown)->vocabulary->size(), 700U);
  second.reset();
  EXPECT_EQ(Vocabulary::memory_left(), memory_left);
}

}  // namespace
}  // namespace troupe::test
