#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/index/shard/shard_rig.hpp"
#include "tests/support/errors.hpp"

namespace troupe::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

std::vector<TestWrite> numbered(int first, int count) {
  std::vector<TestWrite> writes;
  for (int n = first; n < first + count; ++n)
    writes.push_back({std::to_string(n), fmt::format(R"({{"n":{}}})", n), {}});
  return writes;
}

TEST(Shard, RefreshesAfterASecondAndThenSetsNoTimer) {
  ShardRig rig(1);
  rig.open();
  EXPECT_FALSE(rig.has_timer());
  rig.write(numbered(0, 3)).throw_if_failed();
  rig.write({{"1", "", {}}}).throw_if_failed();
  rig.pass(999ms);
  EXPECT_EQ(rig.searched().size(), 0);
  rig.pass(1ms);
  EXPECT_EQ(rig.searched().size(), 2);
  rig.pass(2min);
  EXPECT_FALSE(rig.has_timer());
}

TEST(Shard, ShowsNothingWithoutARefreshHoweverMuchIsSealed) {
  ShardRig rig(1, Json::object({{"index.refresh_interval", "-1"}}), 12 << 10);
  rig.open();
  for (int n = 0; n < 200; n += 20) rig.write(numbered(n, 20)).throw_if_failed();
  rig.pass(1h);
  EXPECT_EQ(rig.shard->stats().docs, 200);
  EXPECT_EQ(rig.searched().size(), 0);
  rig.shard->refresh(Awaited<Done>().reply());
  EXPECT_EQ(rig.searched().size(), 200);
}

TEST(Shard, SyncsOnceForAllWritesThatComeDuringASync) {
  ShardRig rig(1);
  rig.open();
  rig.write(numbered(0, 1)).throw_if_failed();
  const std::size_t before = rig.files.changes();
  for (int n = 1; n <= 10; ++n) rig.shard->write(rig.batch_of(numbered(n, 1)), Awaited<Shard::Outcomes>().reply());
  rig.settle();
  EXPECT_EQ(rig.shard->stats().durable_seq_no, 10);
  EXPECT_EQ(rig.files.changes() - before, 10 + 2);  // Appends, and syncs.
}

TEST(Shard, WithAsyncDurabilitySyncsWithinTheInterval) {
  ShardRig rig(1, Json::object({{"index.translog.durability", "ASYNC"}}));
  rig.open();
  rig.write(numbered(0, 2)).throw_if_failed();
  EXPECT_EQ(rig.shard->stats().durable_seq_no, no_seq_no);
  rig.pass(5s);
  EXPECT_EQ(rig.shard->stats().durable_seq_no, 1);
}

TEST(Shard, HoldsWritesBackWhileItsBuffersAreFull) {
  constexpr std::size_t pool_bytes = 120 << 10;
  ShardRig rig(1, Json::object(), pool_bytes);
  rig.open();
  std::vector<Awaited<Shard::Outcomes>> writes(100);
  for (int n = 0; n < 100; ++n) rig.shard->write(rig.batch_of(numbered(n * 20, 20)), writes[n].reply());
  EXPECT_TRUE(rig.shard->stats().throttled);
  EXPECT_FALSE(writes.back().came());
  while (rig.step()) ASSERT_LT(rig.shard->stats().buffer_bytes, pool_bytes);
  EXPECT_TRUE(writes.back().succeeded());
  EXPECT_FALSE(rig.shard->stats().throttled);
}

TEST(Shard, ForcesARefreshWhenTooManyWaitForOne) {
  ShardRig rig(1, Json::object({{"index.max_refresh_listeners", 1}, {"index.refresh_interval", "-1"}}));
  rig.open();
  rig.write(numbered(0, 1)).throw_if_failed();
  const Awaited<Acknowledged> first;
  const Awaited<Acknowledged> second;
  rig.shard->await(0, Visibility::wait_for, first.reply());
  rig.pass(1h);
  EXPECT_FALSE(first.came());
  rig.shard->await(0, Visibility::wait_for, second.reply());
  rig.settle();
  EXPECT_FALSE(first.result->value().value_or_throw().forced_refresh);
  EXPECT_TRUE(second.result->value().value_or_throw().forced_refresh);
}

TEST(Shard, RemembersADeletedVersionAcrossACommitAndThenForgetsIt) {
  ShardRig rig(1);
  rig.open();
  rig.write({{"a", "", {WriteCondition::Kind::external, 7}}}).throw_if_failed();
  rig.pass(40s);
  rig.open();
  const TestWrite older{"a", "{}", {WriteCondition::Kind::external, 5}};
  EXPECT_FALSE(rig.write({older}).value_or_throw()[0].stamp);
  rig.pass(61s);
  EXPECT_EQ(rig.write({older}).value_or_throw()[0].stamp.value().version, 5);
}

TEST(Shard, EndsALoadAsOneSegmentInTheOrderOfTheWrites) {
  ShardRig rig(1);
  rig.open();
  for (int n = 0; n < 50; n += 10) rig.write(numbered(n, 10), Visibility::immediate).throw_if_failed();
  EXPECT_EQ(rig.shard->snapshot()->segments().size(), 5);
  const auto before = rig.searched();
  rig.pass(2s);
  EXPECT_EQ(rig.shard->snapshot()->segments().size(), 1);
  EXPECT_EQ(rig.searched(), before);
}

TEST(Shard, LeavesNoLogWhenItIsClosed) {
  ShardRig rig(1);
  rig.open();
  rig.write(numbered(0, 5)).throw_if_failed();
  const Awaited<Acknowledged> waiting;
  rig.shard->await(4, Visibility::wait_for, waiting.reply());
  const Awaited<Done> closed;
  rig.shard->close(true, closed.reply());
  while (!closed.came()) ASSERT_TRUE(rig.step());
  EXPECT_FALSE(rig.step());
  EXPECT_TRUE(waiting.succeeded());
  rig.open();
  EXPECT_EQ(rig.shard->stats().recovered_operations, 0);
  EXPECT_EQ(rig.searched().size(), 5);
}

TEST(Shard, OnAFailingDiskRefusesWritesServesReadsAndStillCloses) {
  ShardRig rig(1);
  rig.open();
  rig.write(numbered(0, 5), Visibility::immediate).throw_if_failed();
  rig.files.fail_after(0);
  for (int n = 5; n < 8; ++n) {
    EXPECT_THAT(error_of([&] { rig.write(numbered(n, 1)).throw_if_failed(); }),
                HasSubstr("i_o_exception: cannot write [/index/0/"));
    rig.pass(3s);
  }
  EXPECT_EQ(rig.searched().size(), 5);
  const Awaited<Done> closed;
  rig.shard->close(true, closed.reply());
  rig.pass(3s);
  EXPECT_TRUE(closed.succeeded());
}

TEST(Shard, StopsAWriterAtTheFloodStageWithNothingLeftToWrite) {
  ShardRig rig(1, Json::object({{"index.refresh_interval", "-1"}}));
  rig.space.set_flood_stage(Watermark{.free_bytes = 20'000});
  rig.open();
  rig.files.leave_room(70'000);
  int written = 0;
  Result<Shard::Outcomes> last;
  while ((last = rig.write(numbered(written, 20))).ok()) written += 20;
  EXPECT_THAT(error_of([&] { last.throw_if_failed(); }), HasSubstr("429 cluster_block_exception: the disk has"));
  EXPECT_TRUE(rig.space.status().flooded);
  EXPECT_EQ(rig.shard->stats().commit_docs, written);
  EXPECT_EQ(rig.shard->writer().max_seq_no() + 1, written);
  EXPECT_THAT(rig.files.capacity("/").available_bytes, testing::AllOf(testing::Ge(10'000), testing::Lt(20'000)));

  rig.files.leave_room(70'000);
  EXPECT_TRUE(rig.write(numbered(written, 20)).ok());
  EXPECT_FALSE(rig.space.status().flooded);
}

TEST(Shard, MergesOnlyWhatFitsBeforeTheFloodStageAndTheRestOnceThereIsRoom) {
  ShardRig rig(1);
  rig.space.set_flood_stage(Watermark{.free_bytes = 1 << 20});
  rig.open();
  for (int n = 0; n < 3; ++n) rig.write(numbered(100 * n, 100), Visibility::immediate).throw_if_failed();
  rig.shard->flush(false, Awaited<Done>().reply());
  rig.settle();
  rig.files.leave_room((1 << 20) + 100);
  const Awaited<Done> forced;
  rig.shard->force_merge({1}, forced.reply());
  rig.pass(5min);
  EXPECT_THAT(error_of([&] { forced.result->value().throw_if_failed(); }), HasSubstr("the force merge needs"));
  EXPECT_EQ(rig.shard->stats().segments.size(), 3);

  rig.files.leave_room(2 << 20);
  rig.pass(5min);
  EXPECT_EQ(rig.shard->stats().segments.size(), 1);
  EXPECT_FALSE(rig.has_timer());
}

TEST(Recovery, AnalysesAWriteWithTheMappingThatItCameWith) {
  ShardRig rig(1);
  rig.use_mapping(Json::parse(R"({"dynamic": false})"));
  rig.open();
  rig.write({{"a", R"({"n": "no number"})", {}}}).throw_if_failed();
  rig.use_mapping(Json::parse(R"({"properties": {"n": {"type": "long"}}})"));
  rig.write(numbered(1, 1)).throw_if_failed();
  rig.open();
  ASSERT_EQ(rig.searched().size(), 2);
  EXPECT_NE(rig.shard->snapshot()->segments()[0].segment->field("n"), nullptr);
}

/// A commit of two documents, and three more in the log, each synced by itself.
class Damage : public testing::Test {
 protected:
  void SetUp() override {
    rig.open();
    rig.write(numbered(0, 2)).throw_if_failed();
    rig.shard->flush(false, Awaited<Done>().reply());
    rig.settle();
    for (int n = 2; n < 5; ++n) {
      if (n == 4) last_frame = rig.files.content(log).size();
      rig.write(numbered(n, 1)).throw_if_failed();
    }
  }

  std::string error_of_opening() {
    return error_of([&] { rig.open(); });
  }

  ShardRig rig{1};
  const std::string log = "/index/0/1.log";
  const std::string manifest = "/index/0/manifest";
  std::size_t last_frame = 0;
};

TEST_F(Damage, AnywhereBeforeTheLogsLastFrameNamesTheFile) {
  for (const auto& [path, end] : {std::pair(log, last_frame), {manifest, rig.files.content(manifest).size()}}) {
    for (std::size_t at = 0; at < end; ++at) {
      rig.files.content(path)[at] ^= 1;
      ASSERT_THAT(error_of_opening(), HasSubstr("corrupt_index_exception: [" + path + "]")) << at;
      rig.files.content(path)[at] ^= 1;
    }
  }
  rig.open();
  EXPECT_EQ(rig.searched().size(), 5);
}

TEST_F(Damage, ATornLastFrameIsDropped) {
  rig.files.content(log).pop_back();
  rig.open();
  EXPECT_EQ(rig.searched().size(), 4);
}

TEST_F(Damage, ANewerFormatIsRefused) {
  for (const std::string& path : {log, manifest}) {
    rig.files.content(path)[8] = 2;
    EXPECT_THAT(error_of_opening(), HasSubstr(path + "] has format version 2"));
  }
}

TEST_F(Damage, AMissingFileIsNotTakenForAnEmptyShard) {
  rig.files.remove("/index/0/0.segment");
  EXPECT_THAT(error_of_opening(), HasSubstr("[/index/0/0.segment]"));
  rig.files.remove(manifest);
  EXPECT_THAT(error_of_opening(), HasSubstr("[/index/0/manifest] is missing"));
}

}  // namespace
}  // namespace troupe::test
