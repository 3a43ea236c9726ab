#include "base/file_system.hpp"

#include <gmock/gmock.h>

#include "tests/support/errors.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

class FailedSync : public testing::Test {
 protected:
  FailedSync() { files.create_directories("/folder"); }

  /// Whether some loss of power takes the text that `write` leaves in the file.
  static bool can_be_lost(const std::function<void(test::MemoryFileSystem&)>& write) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      test::MemoryFileSystem files;
      files.create_directories("/folder");
      write(files);
      test::Random random(seed);
      files.lose_power(random);
      if (!files.exists("/folder/file") || files.read("/folder/file") != "text") return true;
    }
    return false;
  }

  test::MemoryFileSystem files;
};

TEST_F(FailedSync, LosesThePagesThoughALaterSyncSucceeds) {
  EXPECT_TRUE(can_be_lost([](test::MemoryFileSystem& files) {
    const auto file = files.create("/folder/file");
    files.sync("/folder");
    file->append("text");
    files.fail_sync_after(0);
    EXPECT_THROW(file->sync(), Error);
    files.overwrite("/folder/file", 4)->sync();
    EXPECT_EQ(files.read("/folder/file"), "text");
  }));
}

TEST_F(FailedSync, EndsTheUseOfAnOpenFile) {
  const auto file = files.create("/folder/file");
  files.fail_sync_after(0);
  EXPECT_THROW(file->sync(), Error);
  EXPECT_THROW(file->sync(), Error);
  EXPECT_THROW(file->append("more"), Error);
}

TEST_F(FailedSync, OfAClosedFileLastsUntilItIsCreatedAnew) {
  files.create("/folder/file")->append("text");
  files.fail_sync_after(0);
  for (int attempt = 0; attempt < 2; ++attempt)
    EXPECT_THAT(test::error_of([&] { files.sync_file("/folder/file"); }), testing::HasSubstr("sync_failed_exception"));
  files.create("/folder/file")->append("text");
  EXPECT_NO_THROW(files.sync_file("/folder/file"));
}

TEST_F(FailedSync, OfADirectoryIsMadeUpForByTheNext) {
  EXPECT_FALSE(can_be_lost([](test::MemoryFileSystem& files) {
    files.write("/folder/file", "text");
    files.fail_sync_after(0);
    EXPECT_THROW(files.sync("/folder"), Error);
    files.sync("/folder");
    EXPECT_THAT(files.list("/folder"), testing::ElementsAre("file"));
  }));
}

}  // namespace
}  // namespace troupe
