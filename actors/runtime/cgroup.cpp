#include "actors/runtime/cgroup.hpp"

#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include <algorithm>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "base/number_text.hpp"

namespace troupe {
namespace {

using std::filesystem::path;
using Words = std::vector<std::string>;

/// A line of `/proc/self/cgroup`: see cgroups(7).
struct CgroupMembership {
  /// One of its hierarchy's; empty in v2.
  std::string controller;
  path group;
};

/// A line of `/proc/self/mountinfo`: see proc(5).
struct CgroupMount {
  bool shows(const CgroupMembership& membership) const {
    return membership.controller.empty() ? type == "cgroup2"
                                         : type == "cgroup" && std::ranges::count(options, membership.controller) > 0;
  }

  /// The group that is seen at `point`. In a container it is often the container's.
  path top_group;
  path point;
  std::string type;
  Words options;
};

std::vector<CgroupMembership> read_memberships(const path& file) {
  std::vector<CgroupMembership> memberships;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const Words parts = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (parts.size() == 3) memberships.push_back({parts[1].substr(0, parts[1].find(',')), parts[2]});
  }
  return memberships;
}

std::vector<CgroupMount> read_mounts(const path& file) {
  std::vector<CgroupMount> mounts;
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    const std::pair<std::string, std::string> halves = absl::StrSplit(line, " - ");
    const Words mount = absl::StrSplit(halves.first, ' ');
    const Words system = absl::StrSplit(halves.second, ' ');
    std::string top_group, point;
    if (mount.size() < 5 || system.size() < 3) continue;
    if (!absl::CUnescape(mount[3], &top_group) || !absl::CUnescape(mount[4], &point)) continue;
    mounts.push_back({top_group, point, system[0], absl::StrSplit(system[2], ',')});
  }
  return mounts;
}

Words read_words(const path& file) {
  std::ifstream text(file);
  return {std::istream_iterator<std::string>(text), {}};
}

/// None for "max" and for -1, which is how the two versions say that there is no limit.
std::optional<std::uint64_t> limit_at(const Words& words, std::size_t place) {
  return place < words.size() ? parse_number<std::uint64_t>(words[place]) : std::nullopt;
}

void lower_limit(std::optional<std::uint64_t>& limit, std::optional<std::uint64_t> other) {
  if (other > 0U && (!limit || other < limit)) limit = other;
}

std::optional<std::uint64_t> quota_in_cores(std::optional<std::uint64_t> quota, std::optional<std::uint64_t> period) {
  if (!quota || !period || *period == 0) return std::nullopt;
  return (*quota + *period - 1) / *period;
}

/// A group has the files of one version, and of the controllers of its hierarchy.
void apply_group(const path& folder, CgroupLimits& limits) {
  const auto limit_in = [&](const char* file) { return limit_at(read_words(folder / file), 0); };
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    lower_limit(limits.memory_bytes, limit_in(file));
  }
  // In v1 this also tells of the ancestors that a container cannot see.
  const Words figures = read_words(folder / "memory.stat");
  const auto inherited = std::ranges::find(figures, "hierarchical_memory_limit");
  lower_limit(limits.memory_bytes, limit_at(figures, inherited - figures.begin() + 1));

  const Words cpu = read_words(folder / "cpu.max");
  lower_limit(limits.cores, quota_in_cores(limit_at(cpu, 0), limit_at(cpu, 1)));
  lower_limit(limits.cores, quota_in_cores(limit_in("cpu.cfs_quota_us"), limit_in("cpu.cfs_period_us")));
}

}  // namespace

CgroupLimits CgroupLimits::read(const path& root) {
  CgroupLimits limits;
  const std::vector<CgroupMount> mounts = read_mounts(root / "proc/self/mountinfo");
  for (const CgroupMembership& membership : read_memberships(root / "proc/self/cgroup")) {
    for (const CgroupMount& mount : mounts) {
      if (!mount.shows(membership)) continue;
      const path below = membership.group.lexically_relative(mount.top_group);
      if (below.empty() || *below.begin() == "..") continue;
      path folder = root / mount.point.relative_path();
      apply_group(folder, limits);
      for (const path& child : below) apply_group(folder /= child, limits);
    }
  }
  return limits;
}

}  // namespace troupe
