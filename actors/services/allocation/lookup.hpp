#pragma once

#include <cstdint>
#include <string>

#include "actors/cluster/cluster_view.hpp"

namespace troupe {

/// Throws a 404 unless the index, by its own name, has that shard.
const IndexEntry& index_with_shard(const ClusterState& state, const std::string& index, std::int32_t shard);
/// The id of the one node that a name, an id or another filter selects. Throws a 400 for none or several.
std::string resolve_node(const ClusterView& cluster, const std::string& filter);

}  // namespace troupe
