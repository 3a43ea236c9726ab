#include "actors/runtime/cgroup.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <map>

#include "tests/support/temporary_folder.hpp"

namespace troupe {
namespace {

using testing::FieldsAre;

CgroupLimits limits_of(const std::string& groups, const std::string& mounts, std::map<std::string, std::string> files) {
  files["proc/self/cgroup"] = groups;
  files["proc/self/mountinfo"] = "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n" + mounts;
  const test::TemporaryFolder root;
  for (const auto& [name, text] : files) {
    const std::filesystem::path file = root.path() + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file) << text << '\n';
  }
  return CgroupLimits::read(root.path());
}

constexpr const char* unified_mount = "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST(Cgroup, TheLeastOfAServiceAndItsAncestorsCounts) {
  EXPECT_THAT(limits_of("0::/a.slice/troupe.service", unified_mount,
                        {{"cg/a.slice/memory.max", "2000"},
                         {"cg/a.slice/cpu.max", "150000 100000"},
                         {"cg/a.slice/troupe.service/memory.max", "3000"},
                         {"cg/a.slice/troupe.service/memory.high", "max"},
                         {"cg/a.slice/troupe.service/cpu.max", "400000 100000"},
                         {"cg/a.slice/other.service/memory.max", "5"}}),
              FieldsAre(2000U, 2U));
}

TEST(Cgroup, AContainerWithANamespaceSeesItsGroupAtTheTop) {
  EXPECT_THAT(limits_of("0::/", unified_mount,
                        {{"cg/memory.max", "900"}, {"cg/memory.high", "700"}, {"cg/cpu.max", "1000 100000"}}),
              FieldsAre(700U, 1U));
}

TEST(Cgroup, AContainerWithoutOneHasItsGroupMounted) {
  EXPECT_THAT(limits_of("5:memory:/docker/c1/app\n3:cpu,cpuacct:/docker/c1",
                        "31 22 0:27 /docker/c1 /cg/memory ro master:9 - cgroup cgroup rw,memory\n"
                        "32 22 0:27 /docker/c2 /other ro - cgroup cgroup rw,memory\n"
                        "33 22 0:28 /docker/c1 /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct",
                        {{"cg/memory/memory.limit_in_bytes", "9223372036854771712"},
                         {"cg/memory/app/memory.limit_in_bytes", "4096"},
                         {"other/memory.limit_in_bytes", "5"},
                         {"cg/cpu,cpuacct/cpu.cfs_quota_us", "300000"},
                         {"cg/cpu,cpuacct/cpu.cfs_period_us", "100000"}}),
              FieldsAre(4096U, 3U));
}

TEST(Cgroup, Version1TellsOfAncestorsThatAreNotMounted) {
  EXPECT_THAT(limits_of("5:memory:/pod/c", "31 22 0:27 /pod/c /cg ro - cgroup cgroup rw,memory",
                        {{"cg/memory.limit_in_bytes", "9000"},
                         {"cg/memory.stat", "cache 1\nhierarchical_memory_limit 8000\ntotal_cache 2"}}),
              FieldsAre(8000U, std::nullopt));
}

TEST(Cgroup, InAHybridEachHierarchyHasItsOwnPath) {
  EXPECT_THAT(limits_of("4:memory:/m\n2:cpu:/\n1:name=systemd:/u\n0::/u",
                        "31 22 0:27 / /cg/memory rw - cgroup cgroup rw,memory\n"
                        "32 22 0:28 / /cg/cpu rw - cgroup cgroup rw,cpu\n"
                        "33 22 0:29 / /cg/unified rw - cgroup2 cgroup2 rw",
                        {{"cg/memory/m/memory.limit_in_bytes", "600"},
                         {"cg/memory/u/memory.limit_in_bytes", "5"},
                         {"cg/cpu/cpu.cfs_quota_us", "-1"},
                         {"cg/cpu/cpu.cfs_period_us", "100000"},
                         {"cg/unified/u/cpu.max", "500000 100000"}}),
              FieldsAre(600U, 5U));
}

TEST(Cgroup, NamesMayHoldSpacesColonsAndBackslashes) {
  EXPECT_THAT(limits_of(R"(0::/a\x2db/c:d)", R"(30 22 0:26 /a\134x2db /my\040groups rw - cgroup2 none rw)",
                        {{"my groups/c:d/memory.max", "800"}}),
              FieldsAre(800U, std::nullopt));
}

TEST(Cgroup, WhatIsMissingUnlimitedOrOutOfSightLimitsNothing) {
  const auto unlimited = FieldsAre(std::nullopt, std::nullopt);
  EXPECT_THAT(CgroupLimits::read(test::TemporaryFolder().path()), unlimited);
  EXPECT_THAT(limits_of("0::/", unified_mount, {{"cg/memory.max", "max"}, {"cg/cpu.max", "max 100000"}}), unlimited);
  EXPECT_THAT(limits_of("0::/../other", unified_mount, {{"cg/memory.max", "5"}}), unlimited);
  EXPECT_THAT(limits_of("nonsense\n0::/", unified_mount + std::string("\n- -"), {{"cg/cpu.max", "1 0"}}), unlimited);
}

}  // namespace
}  // namespace troupe
