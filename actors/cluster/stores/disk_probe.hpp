#pragma once

#include <atomic>
#include <chrono>
#include <string>

#include "actors/cluster/stores/ticker.hpp"
#include "base/file_system.hpp"

namespace troupe {

/// Writes and syncs a small file every few seconds, to notice a disk that hangs. One that answers with an error, as a
/// full one does, does not hang. It has a thread of its own, as such a disk soon holds every thread of the pool.
class DiskProbe {
 public:
  static constexpr std::chrono::seconds patience{10};

  DiskProbe(FileSystem& files, std::string path);

  /// Whether a probe has been under way for longer than `patience`. Thread-safe.
  bool hangs() const { return std::chrono::steady_clock::now() > due_.load(); }

 private:
  using Time = std::chrono::steady_clock::time_point;

  void probe();

  FileSystem& files_;
  std::string path_;
  std::atomic<Time> due_ = Time::max();
  Ticker ticker_;
};

}  // namespace troupe
