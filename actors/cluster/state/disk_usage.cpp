#include "actors/cluster/state/disk_usage.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace troupe {
namespace {

/// By node: the total and the room.
const std::string disks_kind = "disk";
/// By the index's UUID: a size for each shard.
const std::string shard_sizes_kind = "shard_sizes";
/// By node, while its disk is at the flood stage.
const std::string floods_kind = "flood";

using DiskReports = std::map<std::string, DiskReport>;

std::optional<std::int64_t> reported_size(const DiskReports& reports, const std::string& node, const std::string& uuid,
                                          std::uint32_t shard) {
  const auto report = reports.find(node);
  if (report == reports.end()) return std::nullopt;
  const auto index = report->second.copy_bytes.find(uuid);
  if (index == report->second.copy_bytes.end() || !index->second.contains(shard)) return std::nullopt;
  return index->second.at(shard);
}

ClusterState::Definitions renewed_shard_sizes(const ClusterState& state, const DiskReports& reports) {
  ClusterState::Definitions records;
  for (const auto& [name, index] : state.indices) {
    std::vector<std::int64_t> sizes = recorded_shard_sizes(state, *index.metadata);
    for (std::uint32_t shard = 0; shard < sizes.size(); ++shard) {
      const auto size = reported_size(reports, (*index.placement)[shard].primary, index.metadata->uuid, shard);
      if (size && std::abs(*size - sizes[shard]) >= std::max(shard_size_step, sizes[shard] / 4)) sizes[shard] = *size;
    }
    if (std::ranges::any_of(sizes, std::identity()))
      records[index.metadata->uuid] = Json::Array(sizes.begin(), sizes.end());
  }
  return records;
}

/// What the copies on each node take. A whole one counts as recorded, so that taking the records from the room gives
/// back what the node has measured as free.
std::map<std::string, std::int64_t> bytes_held(const ClusterState& state, const DiskReports& reports) {
  std::map<std::string, std::int64_t> held;
  for (const auto& [name, index] : state.indices) {
    const std::vector<std::int64_t> sizes = recorded_shard_sizes(state, *index.metadata);
    for (std::uint32_t shard = 0; shard < sizes.size(); ++shard) {
      for (const ShardCopy& copy : (*index.placement)[shard].copies) {
        const auto size = reported_size(reports, copy.node, index.metadata->uuid, shard);
        if (size) held[copy.node] += copy.in_sync ? sizes[shard] : std::min(*size, sizes[shard]);
      }
    }
  }
  return held;
}

ClusterState::Definitions renewed_disks(const ClusterState& state, const DiskReports& reports) {
  std::map<std::string, std::int64_t> held = bytes_held(state, reports);
  ClusterState::Definitions records;
  for (const auto& [id, member] : state.members) {
    std::optional<DiskRecord> disk = recorded_disk(state, id);
    if (const auto report = reports.find(id); report != reports.end()) {
      const DiskRecord measured{report->second.total_bytes, report->second.available_bytes + held[id]};
      // The fuller the disk, the finer the record.
      const std::int64_t slack = std::max<std::int64_t>(1 << 20, report->second.available_bytes / 50);
      if (!disk || std::abs(disk->total_bytes - measured.total_bytes) > slack ||
          std::abs(disk->room_bytes - measured.room_bytes) > slack)
        disk = measured;
    }
    if (disk) records[id] = Json::array({disk->total_bytes, disk->room_bytes});
  }
  return records;
}

bool replace_records(ClusterState& state, const std::string& kind, ClusterState::Definitions records) {
  if (records == state.definitions(kind)) return false;
  state.custom[kind] = std::move(records);
  return true;
}

}  // namespace

std::optional<DiskRecord> recorded_disk(const ClusterState& state, const std::string& node) {
  const ClusterState::Definitions& records = state.definitions(disks_kind);
  const auto found = records.find(node);
  if (found == records.end()) return std::nullopt;
  return DiskRecord{found->second.items().at(0).as_long(), found->second.items().at(1).as_long()};
}

std::vector<std::int64_t> recorded_shard_sizes(const ClusterState& state, const IndexMetadata& index) {
  std::vector<std::int64_t> sizes;
  const ClusterState::Definitions& records = state.definitions(shard_sizes_kind);
  if (const auto found = records.find(index.uuid); found != records.end()) {
    for (const Json& size : found->second.items()) sizes.push_back(size.as_long());
  }
  sizes.resize(index.shard_count);
  return sizes;
}

void record_flood(ClusterState& state, const std::string& node, bool flooded) {
  ClusterState::Definitions& records = state.custom[floods_kind];
  std::erase_if(records,
                [&](const auto& record) { return record.first == node || !state.members.contains(record.first); });
  if (flooded) records[node] = true;
}

std::set<std::string> flooded_members(const ClusterState& state) {
  std::set<std::string> nodes;
  for (const auto& [node, record] : state.definitions(floods_kind)) {
    if (state.members.contains(node)) nodes.insert(node);
  }
  return nodes;
}

bool record_disk_usage(ClusterState& state, const DiskReports& reports) {
  const bool resized = replace_records(state, shard_sizes_kind, renewed_shard_sizes(state, reports));
  return replace_records(state, disks_kind, renewed_disks(state, reports)) || resized;
}

}  // namespace troupe
