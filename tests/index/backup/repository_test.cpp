#include "index/backup/repository.hpp"

#include <gtest/gtest.h>

#include <map>

#include "index/segment/segment_builder.hpp"
#include "index/shard/commit.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

/// A shard with three segments of one document each, and a repository, on a disk that can lose power.
struct BackupRig {
  BackupRig() {
    files.create_directories(shard.path());
    repository.create_folders();
    for (std::uint64_t number = 0; number < 3; ++number) {
      SegmentBuilder builder(files, shard.segment_path(number));
      builder.add({.id = std::to_string(number), .source = "{}"}, {1, static_cast<std::int64_t>(number), 1});
      segments.push_back({number, SegmentKind::documents, SegmentView::of(builder.finish())});
    }
  }

  /// Backs up the segments [first, first + 2).
  void back_up(const std::string& name, std::size_t first, BackupRecord::State state = BackupRecord::State::success) {
    auto set = std::make_shared<SegmentSet>();
    set->segments = {segments[first], segments[first + 1]};
    BackupRecord record{.name = name, .indices = {{"index", {}, {repository.store(*MappedSegments::map(shard, set))}}}};
    record.state = state;
    repository.write(record);
  }

  /// The ids that each backup restores.
  std::map<std::string, std::string> restore_all() {
    std::map<std::string, std::string> ids;
    for (const BackupRecord& record : repository.list()) {
      const ShardFolder target(files, "/restored/" + record.name);
      repository.restore(record.indices[0].shards[0], target, space);
      const Commit commit = read_commit(target, {});
      for (const ShardSegment& segment : commit.segments->segments) ids[record.name] += segment.view.segment->id(0);
    }
    return ids;
  }

  test::MemoryFileSystem files;
  DiskSpace space{files, "/"};
  ShardFolder shard{files, "/shard"};
  BackupRepository repository{files, "/repository"};
  std::vector<ShardSegment> segments;
};

TEST(BackupRepository, SharesSegmentsAndFreesOnlyThoseThatNoBackupNeeds) {
  BackupRig rig;
  rig.back_up("old", 0);
  rig.back_up("new", 1);
  EXPECT_EQ(rig.files.list("/repository/troupe-segments").size(), 3U);
  rig.repository.remove("old");
  EXPECT_EQ(rig.repository.remove_unused().files, 1U);
  EXPECT_EQ(rig.restore_all(), (std::map<std::string, std::string>{{"new", "12"}}));
}

TEST(BackupRepository, FreesTheSegmentsOfABackupThatNeverEnded) {
  BackupRig rig;
  rig.back_up("whole", 0);
  rig.back_up("broken off", 1, BackupRecord::State::in_progress);
  EXPECT_EQ(rig.repository.remove_unused().files, 1U);
}

TEST(BackupRepository, ListsOnlyWholeBackupsWhenPowerFailsAtAnyCall) {
  test::Random random(1);
  int crash_points = 0;
  for (bool failed = true; failed; ++crash_points) {
    BackupRig rig;
    rig.back_up("old", 0);
    rig.files.fail_after(crash_points / 4);
    bool acknowledged = false;
    failed = test::error_of([&] {
               rig.back_up("new", 1);
               acknowledged = true;
               rig.repository.remove("old");
               rig.repository.remove_unused();
             }) != "no error";
    rig.files.lose_power(random);
    rig.repository.remove_unused();
    const auto restored = rig.restore_all();
    for (const auto& [name, ids] : restored) ASSERT_EQ(ids, name == "old" ? "01" : "12");
    ASSERT_TRUE(restored.contains(acknowledged ? "new" : "old"));
  }
  RecordProperty("crash_points", crash_points);
}

TEST(BackupRepository, NamesADamagedFileAndNeverStoresOne) {
  BackupRig rig;
  rig.back_up("old", 0);
  std::string& unsaved = rig.files.content(rig.shard.segment_path(2));
  unsaved[unsaved.size() / 2] ^= 1;
  EXPECT_EQ(test::error_of([&] { rig.back_up("new", 1); }),
            "500 corrupt_index_exception: the copy of [/shard/2.segment] is damaged");
  rig.repository.remove_unused();
  const std::string stored = "/repository/troupe-segments/" + rig.files.list("/repository/troupe-segments").front();
  rig.files.content(stored).back() ^= 1;
  EXPECT_EQ(test::error_of([&] { rig.restore_all(); }), "500 corrupt_index_exception: [" + stored + "] is damaged");
}

}  // namespace
}  // namespace troupe
