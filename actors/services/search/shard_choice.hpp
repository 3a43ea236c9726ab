#pragma once

#include <map>
#include <string>
#include <vector>

#include "actors/node/node.hpp"
#include "actors/services/search/search_plan.hpp"

namespace troupe {

/// The shards that a request reads, and the filters of the aliases through which it reaches them.
struct ChosenShards {
  /// By shard number, then by index name: the order in which OpenSearch breaks ties.
  std::vector<ShardTarget> targets;
  std::map<std::string, SearchSource::Scope> scopes;
};

ChosenShards choose_shards(const Node& node, const ClusterState& state, const ShardChoice& choice);

}  // namespace troupe
