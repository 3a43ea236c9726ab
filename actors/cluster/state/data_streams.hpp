#pragma once

// A data stream is stored nowhere: each backing index names its stream, and has its generation in its own name. So
// whatever keeps, restores or rebuilds indices does the same for streams.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// Such as ".ds-logs-000007".
std::string backing_index_name(std::string_view stream, std::uint64_t generation);
/// None unless `backing_index_name` gives `index` for this stream.
std::optional<std::uint64_t> generation_of(std::string_view stream, std::string_view index);
/// Throws a 400.
void check_data_stream_name(std::string_view name);

bool is_stream_write_index(const ClusterState& state, const IndexMetadata& index);
/// Within `Cluster::update`: deletes the stream's indices. No other change may take its write index away.
void erase_data_stream(ClusterState& state, const std::string& name);
/// Throws a 400 if `next`, which is not derived yet, has deleted or closed the write index of a stream that remains.
void check_write_indices(const ClusterState& before, const ClusterState& next);

// These keep `ClusterState::data_streams`. Doing either twice does no harm.

void list_backing_index(ClusterState& state, const IndexMetadata& index);
void unlist_backing_index(ClusterState& state, const IndexMetadata& index);

}  // namespace troupe
