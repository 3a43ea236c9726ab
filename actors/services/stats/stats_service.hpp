#pragma once

#include <span>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/stats/http_stats.hpp"
#include "actors/services/stats/procedures.hpp"

namespace troupe {

class Peers;
class SearchService;
class ShardHost;

/// Gathers what nodes and copies of shards say of themselves. For jobs.
class StatsService {
 public:
  StatsService(Runtime& runtime, const HttpStats& http, const ClusterView& cluster, Peers& peers, const ShardHost& host,
               const SearchService& searches, std::function<Json()> ingest_figures);

  /// `filter` is as for `ClusterView::select_nodes`.
  std::vector<NodeReply<NodeInfo>> node_infos(std::string_view filter) const;
  std::vector<NodeReply<NodeStats>> node_stats(std::string_view filter, const NodeStatsChoice& choice) const;
  NodeStats own_stats(const NodeStatsChoice& choice) const;
  /// See `ClusterView::pending_changes`.
  std::vector<NodeReply<std::vector<TaskInfo>>> pending_changes(std::string_view filter) const;

  /// It waits for copies that still recover.
  CopyReports copies(std::span<const IndexEntry> indices, const FigureChoice& choice = {}) const;

 private:
  NodeInfo own_info() const;
  std::map<std::string, WorkFigures> own_pools() const;
  OwnCopyReports own_copies(const CopiesCall& call) const;

  Runtime& runtime_;
  const HttpStats& http_;
  const ClusterView& cluster_;
  const Peers& peers_;
  const ShardHost& host_;
  const SearchService& searches_;
  std::function<Json()> ingest_figures_;
};

}  // namespace troupe
