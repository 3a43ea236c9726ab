#pragma once

#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"

namespace troupe {

class SearchService;

struct TriedDefinition {
  /// Such as "index", "index_template" or "pipeline".
  std::string kind;
  std::string name;
  /// Of the request that would store it.
  Json body;
};

/// Says what the cluster would refuse to store, and changes nothing. For jobs.
class DefinitionTrials {
 public:
  DefinitionTrials(const ClusterView& cluster, SearchService& searches) : cluster_(cluster), searches_(searches) {}

  /// Tries each on a copy of the state that has those before it. A result says whether the cluster has the very same
  /// already; another one of its name is an error. Throws a 400 for an unknown kind.
  std::vector<Result<bool>> run(std::span<const TriedDefinition> definitions) const;

 private:
  const ClusterView& cluster_;
  SearchService& searches_;
};

}  // namespace troupe
