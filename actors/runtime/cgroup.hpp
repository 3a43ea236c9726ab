#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace troupe {

/// What the control groups of this process allow it, in v1, v2 or both: the least of its own and of their ancestors.
struct CgroupLimits {
  /// Reads `proc/self` below `root`, and the groups' files that it leads to. What cannot be read limits nothing.
  static CgroupLimits read(const std::filesystem::path& root = "/");

  std::optional<std::uint64_t> memory_bytes;
  /// Seconds of CPU for each second, rounded up.
  std::optional<std::uint64_t> cores;
};

}  // namespace troupe
