#pragma once

#include <map>
#include <string>
#include <vector>

#include "actors/services/search/search.hpp"
#include "actors/shards/readers/shard_target.hpp"
#include "actors/shards/shard_reads.hpp"
#include "search/phases/search_request.hpp"

namespace troupe {

/// The shards that a request reads, and the filters of the aliases through which it reaches them.
struct ChosenShards {
  /// By shard number, then by index name: the order in which OpenSearch breaks ties.
  std::vector<ShardTarget> targets;
  std::map<std::string, SearchSource::Scope> scopes;
};

ChosenShards choose_shards(const ShardReads& reads, const ClusterState& state, const ShardChoice& choice);

/// Puts first the copies on this node, and then those on nodes that the search asks anyway. Which nodes those are
/// changes as the copies take turns. A shard that was chosen by a `preference` is left as it is.
void gather_on_few_nodes(std::vector<ShardTarget>& targets);

}  // namespace troupe
