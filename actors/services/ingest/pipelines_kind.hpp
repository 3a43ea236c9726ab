#pragma once

namespace troupe {

/// The kind under which `ClusterState::custom` keeps the definitions of ingest pipelines, by their ids.
inline constexpr const char* pipelines_kind = "pipelines";

}  // namespace troupe
