#include "actors/cluster/stores/disk_probe.hpp"

#include <spdlog/spdlog.h>

#include <utility>

#include "base/error.hpp"

namespace troupe {

DiskProbe::DiskProbe(FileSystem& files, std::string path)
    : files_(files), path_(std::move(path)), ticker_(std::chrono::seconds(2), [this] { probe(); }) {}

void DiskProbe::probe() {
  due_ = std::chrono::steady_clock::now() + patience;
  try {
    const auto file = files_.create(path_);
    file->append("probe\n");
    file->sync();
  } catch (const Error& error) {
    spdlog::debug("the disk answers a probe with an error: {}", error.reason);
  }
  due_ = Time::max();
}

}  // namespace troupe
