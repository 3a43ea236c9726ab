#pragma once

#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe::ingest {

/// What a write says to have no pipeline, not even its index's default.
inline constexpr std::string_view no_pipeline = "_none";

/// The ids of an index's pipelines; empty for none.
struct IndexPipelines {
  static IndexPipelines of(const Settings& index_settings);
  /// Of the index that a write to `name` goes to, or would create. Throws what that write would get, such as a 403.
  static IndexPipelines of(const ClusterState& state, std::string_view name);

  std::string by_default;
  std::string last;
};

}  // namespace troupe::ingest
