#pragma once

#include <optional>
#include <vector>

#include "actors/services/search/search.hpp"
#include "actors/shards/readers/shard_routes.hpp"
#include "actors/shards/readers/shard_target.hpp"
#include "base/memory_account.hpp"
#include "search/phases/search_request.hpp"

namespace troupe {

class RequestCache;
class SearchWeight;

/// All that a coordinator needs to run a search.
struct SearchPlan {
  SearchRequestPtr request;
  /// A shard's index here is its place.
  std::vector<ShardTarget> shards;
  /// With `allow_partial_results`, `phase_took` and `cancel_after` settled.
  SearchOptions options;
  /// Whether this is a page of a scroll, and the last hit of the page before.
  bool scroll = false;
  std::optional<Hit> after;
  /// Null if the answer is not to be cached.
  RequestCache* cache = nullptr;
  const ShardRoutes* routes = nullptr;
  /// Is told how much work the search was; may be null.
  SearchWeight* weight = nullptr;
  /// For all its work on this node.
  MemoryAccountPtr account;
  /// Into how many parts a shard on this node may divide its aggregations.
  std::uint32_t aggregating_parts = 1;
};

/// Spawns the coordinator of a search, which waits for `RunSearch`.
SearchActor spawn_coordinator(caf::actor_system& system, SearchPlan plan);

}  // namespace troupe
