#pragma once

#include <string>
#include <vector>

#include "actors/shards/readers/protocols.hpp"

namespace troupe {

/// A shard that a search reads, and the copies that it may read.
struct ShardTarget {
  struct Copy {
    ReaderActor reader;
    std::string node;
    /// Whether `reader` keeps the snapshot of a scroll or a point in time.
    bool is_context = false;
  };

  ShardAddress address() const { return ShardAddress::of(*index, shard); }

  IndexMetadataPtr index;
  std::uint32_t shard = 0;
  /// In the order in which they are tried; empty if none is available.
  std::vector<Copy> copies;
};

}  // namespace troupe
