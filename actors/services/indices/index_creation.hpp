#pragma once

// The steps of creating an index, for use within `Node::update`.

#include <string>
#include <string_view>

#include "actors/node/node.hpp"
#include "index/metadata/index_definition.hpp"

namespace troupe {

/// Adds a new index, with the templates applied. `provided_name` may hold date math. Throws a 400.
const IndexMetadata& add_index(Node& node, ClusterState& state, std::string_view provided_name,
                               const IndexDefinition& requested);

/// Throws a 404 unless `action.auto_create_index` lets a write create this index.
void check_auto_create(const ClusterState& state, std::string_view name);
/// Throws a 400 if a filter is no query.
void check_alias_filters(Node& node, const Aliases& aliases);
/// Throws a 400 if `after` has more open shards than `before`, and than `cluster.max_shards_per_node` for each node.
void check_shard_limit(const ClusterState& before, const ClusterState& after);

}  // namespace troupe
