#pragma once

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/indices/index_service.hpp"
#include "actors/services/stats/shard_summary.hpp"
#include "index/shard/merge_goal.hpp"

namespace troupe {

/// Refreshes, flushes and merges every copy of open indices, and clears their caches. For jobs.
class MaintenanceService {
 public:
  MaintenanceService(const ClusterView& cluster, const ShardOrders& shards, const SearchService& searches)
      : cluster_(cluster), shards_(shards), searches_(searches) {}

  ShardSummary refresh(const IndexChoice& choice) const;
  /// With `force`, a copy commits even if nothing has changed.
  ShardSummary flush(const IndexChoice& choice, bool force) const;
  ShardSummary force_merge(const IndexChoice& choice, const MergeGoal& goal, bool then_flush, bool primary_only) const;
  /// The request cache is the only one to clear: fielddata lives as long as its segment.
  ShardSummary clear_caches(const IndexChoice& choice, bool request_cache) const;

 private:
  std::vector<IndexEntry> resolve(const IndexChoice& choice, Access access) const;

  const ClusterView& cluster_;
  const ShardOrders& shards_;
  const SearchService& searches_;
};

}  // namespace troupe
