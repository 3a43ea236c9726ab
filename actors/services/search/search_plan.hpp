#pragma once

#include <optional>
#include <string>
#include <vector>

#include "actors/services/search/search_service.hpp"
#include "actors/shards/readers/protocols.hpp"

namespace troupe {

class RequestCache;

struct ShardTarget {
  struct Copy {
    ReaderActor reader;
    std::string node;
    /// Whether `reader` keeps the snapshot of a scroll or a point in time.
    bool is_context = false;
  };

  ShardAddress address() const { return {index->name, index->uuid, shard}; }

  IndexMetadataPtr index;
  std::uint32_t shard = 0;
  /// In the order in which they are tried; empty if none is available.
  std::vector<Copy> copies;
};

/// All that a coordinator needs to run a search.
struct SearchPlan {
  SearchRequestPtr request;
  /// A shard's index here is its place.
  std::vector<ShardTarget> shards;
  /// With `allow_partial_results` and `cancel_after` settled.
  SearchOptions options;
  /// Whether this is a page of a scroll, and the last hit of the page before.
  bool scroll = false;
  std::optional<Hit> after;
  MemoryBudget* memory = nullptr;
  /// Null if the answer is not to be cached.
  RequestCache* cache = nullptr;
};

/// Spawns the coordinator of a search, which waits for `RunSearch`.
CoordinatorActor spawn_coordinator(caf::actor_system& system, SearchPlan plan);

}  // namespace troupe
