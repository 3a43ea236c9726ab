#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "actors/shards/copy/orders.hpp"
#include "index/shard/log_file.hpp"

namespace troupe {

/// Reads a primary's log for a copy that recovers. For one thread at a time; it blocks.
class LogExcerpts {
 public:
  explicit LogExcerpts(ShardFolder folder) : log_(std::move(folder)) {}

  /// As `CopyDisk::LogReader`.
  Excerpt after(std::int64_t seq_no);

 private:
  void extend(Excerpt& excerpt);

  LogFollower log_;
  std::shared_ptr<const std::string> schema_;
};

}  // namespace troupe
