#pragma once

#include <memory>
#include <string>
#include <vector>

#include "actors/shards/readers/protocols.hpp"

namespace troupe {

struct ReaderSource;

/// A shard that a search reads, and the copies that it may read.
struct ShardTarget {
  struct Copy {
    /// A copy on another node has none, unless it is a context.
    ReaderActor reader;
    std::string node;
    bool is_remote = false;
    /// Whether `reader` keeps the snapshot of a scroll or a point in time.
    bool is_context = false;
    /// Whether it is only for when the others fail.
    bool is_fallback = false;
    /// What `reader` would search, if it has shown that: it then need not be asked.
    std::shared_ptr<const ReaderSource> source{};
  };

  ShardAddress address() const { return ShardAddress::of(*index, shard); }

  IndexMetadataPtr index;
  std::uint32_t shard = 0;
  /// In the order in which they are tried; empty if none is available.
  std::vector<Copy> copies;
  /// By which `preference` they were chosen, and from which version of the state.
  std::string preference;
  std::uint64_t state_version = 0;
};

}  // namespace troupe
