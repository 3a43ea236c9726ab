#include "actors/cluster/stores/metadata_log.hpp"

#include <gmock/gmock.h>
#include <spdlog/spdlog.h>

#include "tests/support/errors.hpp"
#include "tests/support/memory_file_system.hpp"

namespace troupe {
namespace {

class MetadataLogTest : public testing::Test {
 protected:
  MetadataLogTest() { spdlog::set_level(spdlog::level::off); }
  ~MetadataLogTest() override { spdlog::set_level(spdlog::level::info); }

  static std::unique_ptr<test::MemoryFileSystem> new_disk() {
    auto files = std::make_unique<test::MemoryFileSystem>();
    files->create_directories("/data");
    return files;
  }

  /// Without the zeros that follow the frames.
  std::size_t used() const { return bytes().find_last_not_of('\0') + 1; }
  MetadataLog open() const { return {*files, "/data/metadata"}; }
  std::string& bytes() const { return files->content("/data/metadata"); }

  std::unique_ptr<test::MemoryFileSystem> files = new_disk();
};

TEST_F(MetadataLogTest, GrowsByWhatChangesAndIsWrittenAnewWhenItHasDoubled) {
  const std::string large(300'000, 'x');
  open().append(1, {{"large", large}, {"small", "1"}});
  MetadataLog log = open();
  const std::size_t before = used();
  log.append(2, {{"large", large}, {"small", "2"}});
  EXPECT_LT(used() - before, 50U);
  for (std::uint64_t version = 3; version < 20; ++version) {
    log.append(version, {{"large", large + std::to_string(version)}});
    EXPECT_LT(bytes().size(), 2'000'000U);
  }
  EXPECT_EQ(open().entries(), (Entries{{"large", large + "19"}, {"small", "2"}}));
}

TEST_F(MetadataLogTest, NoticesAnyDamageOnceClosedAndAnyButToTheLastChangeBefore) {
  MetadataLog log = open();
  log.append(1, {{"a", "1"}, {"b", "2"}});
  const std::size_t last_change = used();
  log.append(2, {{"b", std::nullopt}});
  const auto refused = [&](std::string damaged) {
    damaged.swap(bytes());
    const std::string error = test::error_of([&] { open(); });
    damaged.swap(bytes());
    return error.find("/data/metadata") != std::string::npos;
  };
  const auto flipped = [&](std::size_t at) {
    return std::string(bytes()).replace(at, 1, 1, static_cast<char>(bytes()[at] ^ 1));
  };
  for (std::size_t at = 0; at < last_change; ++at) EXPECT_TRUE(refused(flipped(at))) << at;

  log.close();
  EXPECT_EQ(open().entries(), (Entries{{"a", "1"}}));
  for (std::size_t at = 0; at < used(); ++at) EXPECT_TRUE(refused(flipped(at)) && refused(bytes().substr(0, at))) << at;
}

TEST_F(MetadataLogTest, OnAFullDiskKeepsRoomForSettingsAndForRemovingEveryEntry) {
  using enum MetadataLog::Urgency;
  // As an earlier release has left it.
  Entries entries;
  for (int n = 0; n < 1000; ++n) entries[std::string(100, 'k') + std::to_string(n)] = "1";
  files->replace("/data/metadata", MetadataLog::encode(1, entries));
  open().take_over();
  files->leave_room(0);
  MetadataLog log = open();
  log.take_over();
  const auto changes_taken = [&](MetadataLog::Urgency urgency) {
    int count = 0;
    const auto change = [&] {
      log.append(log.version() + 1, {{"a", std::string(1000, 'x') + std::to_string(log.version())}}, urgency);
    };
    while (test::error_of(change).find("the disk is full") == std::string::npos && count < 1000) ++count;
    return count;
  };
  EXPECT_THAT(changes_taken(ordinary), testing::AllOf(testing::Gt(20), testing::Lt(40)));
  EXPECT_THAT(changes_taken(setting), testing::AllOf(testing::Gt(20), testing::Lt(40)));
  for (const auto& [key, value] : entries) log.append(log.version() + 1, {{key, std::nullopt}}, vital);
  log.close();
  EXPECT_EQ(open().entries().size(), 1U);
}

TEST_F(MetadataLogTest, KeepsWhatWasAcknowledgedThroughFaultsAndPowerCuts) {
  for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    test::Random random(seed);
    files = new_disk();
    std::vector<Entries> possible{{}};
    for (int life = 0; life < 6; ++life) {
      MetadataLog log = open();
      ASSERT_TRUE(std::ranges::count(possible, log.entries()) > 0);
      log.take_over();
      possible = {log.entries()};
      files->fail_after(random.below(20), random.pick<std::size_t>({1, 2, 3, SIZE_MAX}));
      for (int step = 0; step < 8; ++step) {
        const std::string value(random.chance(0.1) ? 400'000 : 10, static_cast<char>('a' + step));
        const EntryChanges changes{{random.word(1, 1, "abc"), std::nullopt}, {random.word(1, 1, "abc"), value}};
        apply_changes(possible.emplace_back(log.entries()), changes);
        try {
          log.append(log.version() + 1, changes);
        } catch (const Error&) {
          if (log.is_in_doubt()) continue;
        }
        possible = {log.entries()};
      }
      if (random.chance(0.3)) log.close();
      random.chance(0.7) ? files->lose_power(random) : files->heal();
    }
  }
}

}  // namespace
}  // namespace troupe
