#pragma once

#include <chrono>
#include <cstdint>

#include "index/metadata/index_metadata.hpp"

namespace troupe {

/// The settings of an index that its shards follow.
struct ShardSettings {
  explicit ShardSettings(const IndexMetadata& metadata);

  /// Negative for never.
  std::chrono::nanoseconds refresh_interval;
  std::size_t max_refresh_listeners;
  /// Whether a write is synced before its reply, or else within `sync_interval`.
  bool sync_requests;
  std::chrono::nanoseconds sync_interval;
  std::uint64_t flush_threshold_bytes;
  std::chrono::nanoseconds tombstone_lifetime;
  std::uint64_t max_merged_bytes;
  /// Says what merges keep of sources.
  MappingPtr mapping;
};

}  // namespace troupe
