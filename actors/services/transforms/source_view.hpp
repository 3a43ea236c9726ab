#pragma once

#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/services/search/search_service.hpp"
#include "actors/services/transforms/transform.hpp"

namespace troupe {

/// The source's indices. Those of a continuous transform come and go, so it skips the missing and the closed.
std::vector<IndexEntry> source_indices(const ClusterState& state, const Transform& transform);

/// Searches a transform's source, under the filters of the aliases that name it. Called from a job. The arguments must
/// outlive it.
class SourceView {
 public:
  SourceView(SearchService& searches, const Transform& transform) : searches_(searches), transform_(transform) {}
  SourceView(const SourceView&) = delete;
  SourceView& operator=(const SourceView&) = delete;
  ~SourceView();

  /// From now on, every search sees the documents that are searchable now.
  void freeze();
  /// The result of an aggregation, which may be an internal one; null if there is no shard to ask.
  Json aggregate(Json query, Json aggregation) const;

 private:
  SearchService& searches_;
  const Transform& transform_;
  /// Empty until the view is frozen.
  std::string point_in_time_;
};

}  // namespace troupe
