#include "base/mapped_reads.hpp"

#include <gmock/gmock.h>
#include <sys/mman.h>

#include <csignal>
#include <filesystem>
#include <thread>

#include "base/fiber.hpp"
#include "base/file_system.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

/// A file that has lost all but its first 64 KB since it was mapped.
class MappedReads : public testing::Test {
 protected:
  MappedReads() {
    disk().write(path, std::string(256 << 10, 'x'));
    file = disk().map(path);
    std::filesystem::resize_file(path, 64 << 10);
  }

  static char touch(const void* at) { return *static_cast<const volatile char*>(at); }
  void touch_lost_page() const { touch(&file->bytes().back()); }

  test::TemporaryFolder folder;
  std::string path = folder.path() + "/file";
  std::unique_ptr<MappedFile> file;
};

TEST_F(MappedReads, AnUnreadablePageFailsTheInnermostGuardEachTime) {
  EXPECT_EQ(file->copy(0, 3), "xxx");
  EXPECT_NO_THROW(file->check_readable());
  guard_mapped_reads([&] {
    for (int attempt = 0; attempt < 3; ++attempt) {
      EXPECT_THAT(test::error_of([&] { guard_mapped_reads([&] { touch_lost_page(); }); }),
                  testing::HasSubstr("corrupt_index_exception: a page of [" + path + "]"));
    }
  });
  EXPECT_THROW(file->check_readable(), Error);
}

TEST_F(MappedReads, AGuardStaysWithItsFiberFromThreadToThread) {
  const auto reader = [this](bool fails) {
    return [this, fails] {
      guard_mapped_reads([&] {
        Fiber::wait();
        if (fails) touch_lost_page();
      });
    };
  };
  Fiber failing(reader(true));
  Fiber sound(reader(false));
  failing.resume({});
  sound.resume({});
  std::thread([&] { EXPECT_THROW(failing.resume({}), Error); }).join();
  EXPECT_EQ(sound.resume({}), Fiber::State::finished);
}

TEST_F(MappedReads, AnyOtherBusErrorStillEndsTheProcess) {
  const void* const foreign = mmap(nullptr, 4096, PROT_READ, MAP_SHARED, memfd_create("empty", 0), 0);
  EXPECT_DEATH(guard_mapped_reads([&] { touch(foreign); }), "");
  EXPECT_DEATH(guard_mapped_reads([] { raise(SIGBUS); }), "");
  EXPECT_DEATH(touch_lost_page(), "");
}

}  // namespace
}  // namespace troupe
