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

  MetadataLog open() const { return {*files, "/metadata"}; }
  std::string& bytes() const { return files->content("/metadata"); }

  std::unique_ptr<test::MemoryFileSystem> files = std::make_unique<test::MemoryFileSystem>();
};

TEST_F(MetadataLogTest, GrowsByWhatChangesAndIsWrittenAnewWhenItHasDoubled) {
  const std::string large(300'000, 'x');
  open().append(1, {{"large", large}, {"small", "1"}});
  MetadataLog log = open();
  const std::size_t before = bytes().size();
  log.append(2, {{"large", large}, {"small", "2"}});
  EXPECT_LT(bytes().size() - before, 50U);
  for (std::uint64_t version = 3; version < 20; ++version) {
    log.append(version, {{"large", large + std::to_string(version)}});
    EXPECT_LT(bytes().size(), 2'000'000U);
  }
  EXPECT_EQ(open().entries(), (Entries{{"large", large + "19"}, {"small", "2"}}));
}

TEST_F(MetadataLogTest, NoticesAnyDamageOnceClosedAndAnyButToTheLastChangeBefore) {
  MetadataLog log = open();
  log.append(1, {{"a", "1"}, {"b", "2"}});
  const std::size_t last_change = bytes().size();
  log.append(2, {{"b", std::nullopt}});
  const auto refused = [&](std::string damaged) {
    damaged.swap(bytes());
    const std::string error = test::error_of([&] { open(); });
    damaged.swap(bytes());
    return error.find("/metadata") != std::string::npos;
  };
  const auto flipped = [&](std::size_t at) {
    return std::string(bytes()).replace(at, 1, 1, static_cast<char>(bytes()[at] ^ 1));
  };
  for (std::size_t at = 0; at < last_change; ++at) EXPECT_TRUE(refused(flipped(at))) << at;

  log.close();
  EXPECT_EQ(open().entries(), (Entries{{"a", "1"}}));
  for (std::size_t at = 0; at < bytes().size(); ++at)
    EXPECT_TRUE(refused(flipped(at)) && refused(bytes().substr(0, at))) << at;
}

TEST_F(MetadataLogTest, KeepsWhatWasAcknowledgedThroughFaultsAndPowerCuts) {
  for (std::uint64_t seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    test::Random random(seed);
    files = std::make_unique<test::MemoryFileSystem>();
    std::vector<Entries> possible{{}};
    for (int life = 0; life < 6; ++life) {
      MetadataLog log = open();
      ASSERT_TRUE(std::ranges::count(possible, log.entries()) > 0);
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
      files->lose_power(random);
    }
  }
}

}  // namespace
}  // namespace troupe
