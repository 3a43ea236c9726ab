#pragma once

// Rights are checked where names become indices, so that no way of naming an index can get around them.

#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/runtime/caller.hpp"
#include "index/metadata/index_metadata.hpp"

namespace troupe {

// These ask about the calling job's caller. Without one, all is allowed.

Right right_for(Access access);
/// On a name, whatever it stands for.
bool has_right(Right right, std::string_view name);
/// A right on a data stream holds for its backing indices.
bool has_right(Right right, const IndexMetadata& index);

// These throw a 403.

void require_right(Right right, std::string_view name);
/// The error names the index as the request did, `as`.
void require_right(Right right, const IndexMetadata& index, std::string_view as);
/// On all that a name stands for. It comes before any other answer about the name, even that it is unknown, and its
/// error names no index behind an alias.
void require_right_behind(const ClusterState& state, Right right, std::string_view name);
/// To put an alias on one's own index. Others may write to that name, or read it.
void require_right_to_alias(const ClusterState& state, std::string_view alias);
void require_right_everywhere(Right right);

}  // namespace troupe
