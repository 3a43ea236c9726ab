#include "actors/services/allocation/lookup.hpp"

#include <utility>

namespace troupe {

const IndexEntry& index_with_shard(const ClusterState& state, const std::string& index, std::int32_t shard) {
  const auto found = state.indices.find(index);
  if (found == state.indices.end()) throw index_not_found(index);
  const IndexMetadata& metadata = *found->second.metadata;
  if (shard >= 0 && std::cmp_less(shard, metadata.shard_count)) return found->second;
  throw Error(404, "shard_not_found_exception", "no such shard")
      .with("index", index)
      .with("shard", std::to_string(shard))
      .with("index_uuid", metadata.uuid);
}

std::string resolve_node(const ClusterView& cluster, const std::string& filter) {
  const std::vector<std::string> ids = filter.empty() ? std::vector<std::string>() : cluster.select_nodes(filter);
  if (ids.empty()) throw illegal_argument("failed to resolve [{}], no matching nodes", filter);
  if (ids.size() > 1)
    throw illegal_argument("resolved [{}] into [{}] nodes, where expected to be resolved to a single node", filter,
                           ids.size());
  return ids.front();
}

}  // namespace troupe
