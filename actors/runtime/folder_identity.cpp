#include "actors/runtime/folder_identity.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>

namespace troupe {

std::string folder_identity(const std::string& path) {
  struct stat folder {};
  if (stat(path.c_str(), &folder) != 0) return {};
  std::string boot;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
  return fmt::format("{}/{}/{}", boot, folder.st_dev, folder.st_ino);
}

}  // namespace troupe
