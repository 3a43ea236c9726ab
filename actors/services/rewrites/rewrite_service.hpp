#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "actors/cluster/cluster_view.hpp"
#include "actors/runtime/tasks.hpp"
#include "actors/services/rewrites/rewrite.hpp"

namespace troupe {

class DocumentService;
class RewriteProgress;
class ShardOrders;

/// Deletes and updates by query, and reindexes. For jobs.
class RewriteService {
 public:
  RewriteService(const ClusterView& cluster, const ShardOrders& shards, SearchService& searches,
                 const DocumentService& documents)
      : cluster_(cluster), shards_(shards), searches_(searches), documents_(documents) {}

  /// Throws a 400 if a reindex within this cluster would write to an index that it reads.
  void check_destination(const Rewrite& rewrite) const;
  /// One for each shard of the index that has fewest, and at most `most`.
  std::uint32_t automatic_slices(const ShardChoice& source, std::uint32_t most) const;

  /// Returns the response, and shows its progress in `task`. A cancel takes effect between two bulks, and the response
  /// then says so.
  Json run(const Rewrite& rewrite, TaskList::Entry& task) const;

 private:
  std::unique_ptr<HitSource> open_scroll(const Rewrite& rewrite, Json body) const;
  /// Returns the reason if it was cancelled.
  std::optional<std::string> run_slices(const Rewrite& rewrite, RewriteProgress& progress) const;
  void refresh_written(const std::set<std::string>& names) const;

  const ClusterView& cluster_;
  const ShardOrders& shards_;
  SearchService& searches_;
  const DocumentService& documents_;
};

}  // namespace troupe
