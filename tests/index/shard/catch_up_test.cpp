// What a shard offers to replication: histories, rollback, and a log and a commit that others can read.

#include <gtest/gtest.h>

#include <set>

#include "tests/index/shard/shard_rig.hpp"

namespace troupe::test {
namespace {

void write_in_term(ShardRig& rig, std::int64_t term, const std::vector<std::string>& ids) {
  rig.shard->begin_term(term, {});
  for (const std::string& id : ids) rig.write({{id, "{}", {}}}).throw_if_failed();
}

void commit_now(ShardRig& rig) {
  rig.shard->flush(true, Awaited<Done>().reply());
  rig.settle();
}

TEST(CatchUp, ADeposedPrimaryRollsBackWhatItsSuccessorLacks) {
  ShardRig deposed(1);
  ShardRig successor(2);
  for (ShardRig* rig : {&deposed, &successor}) {
    rig->open();
    write_in_term(*rig, 2, {"a"});
    commit_now(*rig);
    write_in_term(*rig, 2, {"b"});
  }
  write_in_term(deposed, 2, {"lost", "a"});
  write_in_term(successor, 3, {"c"});
  successor.open();
  const WriteHistory history = successor.shard->writer().history();
  EXPECT_FALSE(history.starts_with(deposed.shard->writer().history()));

  deposed.kill();
  recover_shard(deposed.folder, {}, &history);
  deposed.files.lose_power(deposed.random);
  deposed.open();
  EXPECT_TRUE(history.starts_with(deposed.shard->writer().history()));
  EXPECT_EQ(deposed.shard->writer().max_seq_no(), 1);
  EXPECT_EQ(deposed.get("a"), successor.get("a"));
  EXPECT_FALSE(deposed.get("lost"));
}

TEST(CatchUp, AReplicaRefusesWritesThatDoNotFollowItsOwn) {
  ShardRig rig(1);
  rig.open();
  for (const auto& [seq_no, taken] : {std::pair(1, false), {0, true}, {0, false}}) {
    const Awaited<Shard::Outcomes> applied;
    rig.shard->replicate(rig.batch_of({{"a", "{}", {}}}), {{7, seq_no, 4}}, applied.reply());
    EXPECT_EQ(applied.succeeded(), taken);
  }
  EXPECT_EQ(rig.get("a").value().stamp, (Stamp{7, 0, 4}));
}

TEST(CatchUp, TheLogCanBeFollowedAcrossCommitsWhileItIsKept) {
  ShardRig rig(1);
  rig.open();
  rig.shard->keep_log(true);
  LogFollower log(rig.folder);
  const auto read_on = [&] {
    std::string ids;
    while (const auto record = log.next()) {
      if (!is_schema_record(*record))
        for_each_logged_write(*record, [&](const LoggedWrite& write) { ids += write.id; });
    }
    return ids;
  };
  write_in_term(rig, 1, {"a"});
  EXPECT_EQ(read_on(), "a");
  write_in_term(rig, 1, {"b"});
  commit_now(rig);
  write_in_term(rig, 1, {"c"});
  EXPECT_EQ(read_on(), "bc");
  rig.shard->keep_log(false);
  commit_now(rig);
  EXPECT_TRUE(rig.folder.log_generations().empty());
}

TEST(CatchUp, APinnedCommitIsAShardEvenAfterItsSegmentsAreMerged) {
  ShardRig original(1);
  original.open();
  write_in_term(original, 1, {"a", "b"});
  commit_now(original);
  const PinnedCommit pinned = pin_commit(original.folder);
  write_in_term(original, 1, {"c"});
  original.pass(std::chrono::minutes(1));

  ShardRig copy(2);
  copy.files.create_directories(copy.folder.path());
  for (const auto& [name, file] : pinned.files) copy.files.replace(copy.folder.path() + '/' + name, file->bytes());
  copy.open();
  EXPECT_EQ(copy.searched().size(), 2);
}

TEST(CatchUp, ADamagedCommitIsNotPinned) {
  ShardRig rig(1);
  rig.open();
  write_in_term(rig, 1, {"a"});
  commit_now(rig);
  std::string& segment = rig.files.content(rig.folder.segment_path(rig.folder.segment_numbers().at(0)));
  segment[segment.size() / 2] ^= 1;
  EXPECT_THROW(pin_commit(rig.folder), Error);
}

TEST(CatchUp, APowerCutWhileFilesAreReplacedLeavesTheOldOrTheNew) {
  std::set<std::size_t> seen;
  for (std::size_t calls = 0; calls < 120; ++calls) {
    ShardRig rig(calls);
    rig.open();
    write_in_term(rig, 1, {"a"});
    commit_now(rig);
    const PinnedCommit pinned = pin_commit(rig.folder);
    write_in_term(rig, 1, {"b"});
    rig.kill();
    rig.files.create_directories(rig.folder.incoming_path());
    for (const auto& [name, file] : pinned.files)
      rig.files.replace(rig.folder.incoming_path() + '/' + name, file->bytes());
    rig.files.fail_after(calls % 10);
    try {
      rig.folder.replace_with_incoming();
    } catch (const Error&) {
      EXPECT_TRUE(rig.files.has_failed());
    }
    rig.files.lose_power(rig.random);
    rig.folder.finish_replacing();
    rig.open();
    seen.insert(rig.searched().size());
  }
  EXPECT_EQ(seen, (std::set<std::size_t>{1, 2}));
}

}  // namespace
}  // namespace troupe::test
