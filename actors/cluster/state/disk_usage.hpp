#pragma once

// The sizes of shards and disks, as the cluster's state records them so that every node plans alike. A record is
// renewed only once it is well off, since each is a change of metadata.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"

namespace troupe {

/// What a node measures.
struct DiskReport {
  std::int64_t total_bytes = 0;
  std::int64_t available_bytes = 0;
  /// Of its copies' segments: by the index's UUID, then by shard.
  std::map<std::string, std::map<std::uint32_t, std::int64_t>> copy_bytes;
  TROUPE_FIELDS(total_bytes, available_bytes, copy_bytes)
};

struct DiskRecord {
  std::int64_t total_bytes = 0;
  /// What would be free without the node's copies. So it stays true while they come and go.
  std::int64_t room_bytes = 0;
};

/// A shard's size is not recorded anew for less than this, so smaller shards weigh alike.
inline constexpr std::int64_t shard_size_step = 4 << 20;

/// None until the node has reported.
std::optional<DiskRecord> recorded_disk(const ClusterState& state, const std::string& node);
/// By shard.
std::vector<std::int64_t> recorded_shard_sizes(const ClusterState& state, const IndexMetadata& index);

/// Each node records by itself whether its disk is at the flood stage.
void record_flood(ClusterState& state, const std::string& node, bool flooded);
/// The members whose disks are.
std::set<std::string> flooded_members(const ClusterState& state);

/// Takes reports by node, and forgets indices and nodes that are gone. Returns whether any record changed.
bool record_disk_usage(ClusterState& state, const std::map<std::string, DiskReport>& reports);

}  // namespace troupe
