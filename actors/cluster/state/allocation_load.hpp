#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/allocation_rules.hpp"
#include "actors/cluster/state/disk_usage.hpp"
#include "base/hash_tables.hpp"

namespace troupe {

/// One shard, with a placement that may be newer than the state's.
struct PlacedShard {
  const IndexMetadata& index;
  std::uint32_t number;
  const ShardPlacement& placement;
};

/// What a member will hold once the moves under way have ended.
struct NodeLoad {
  const Member* member = nullptr;
  /// Its position among the members.
  std::size_t position = 0;
  std::optional<DiskRecord> disk;
  /// For each attribute of awareness: which of its values the node has, if any.
  std::vector<std::optional<std::size_t>> zones;
  std::int64_t copies = 0;
  std::int64_t primaries = 0;
  std::int64_t bytes = 0;
  /// Of the copies that move away, and still take their space.
  std::int64_t departing_bytes = 0;
  std::int64_t moves_in = 0;
  /// Those that its primaries feed.
  std::int64_t moves_out = 0;
};

struct IndexLoad {
  IndexRules rules;
  std::vector<std::int64_t> shard_bytes;
  /// By the position of the node.
  std::vector<std::int32_t> copies;
};

/// Counts the copies on each member, and keeps the counts while a plan changes the placement.
class ClusterLoad {
 public:
  /// `state` must outlive it, and keep its members, settings and metadata.
  explicit ClusterLoad(const ClusterState& state);

  /// Takes a shard's copies out of the counts, with -1, before they change; and puts them in again, with 1.
  void count(const PlacedShard& shard, int sign);

  const ClusterRules& rules() const { return rules_; }
  std::span<const NodeLoad> nodes() const { return nodes_; }
  /// Null unless it is a member.
  const NodeLoad* node(std::string_view id) const;
  const IndexLoad& index(const IndexMetadata& index) { return index_load(index); }
  /// By the filters alone.
  bool admits(const IndexLoad& index, const NodeLoad& node) const {
    return index.rules.filters.admit(*node.member) && rules_.filters.admit(*node.member);
  }
  /// How many values an attribute of awareness has.
  std::size_t zone_count(std::size_t attribute) const { return zone_counts_[attribute]; }
  std::int64_t recoveries() const { return recoveries_; }
  std::int64_t moves() const { return moves_; }

  /// Each copy weighs its bytes, and those of an average shard for the work that any copy brings.
  std::int64_t weight(std::int64_t copies, std::int64_t bytes) const { return copies * copy_weight_ + bytes; }
  std::int64_t weight(const NodeLoad& node) const { return weight(node.copies, node.bytes); }

 private:
  void find_zones();
  void count_on_nodes(const ShardPlacement& shard, std::int64_t bytes, int sign);
  void count_in_index(const ShardPlacement& shard, IndexLoad& index, int sign) const;
  IndexLoad& index_load(const IndexMetadata& index);

  const ClusterState& state_;
  ClusterRules rules_;
  std::vector<NodeLoad> nodes_;
  HashMap<std::string, std::size_t> positions_;
  std::vector<std::size_t> zone_counts_;
  /// Only those that have been asked for: most plans concern few indices.
  std::map<const IndexMetadata*, IndexLoad> indices_;
  std::int64_t copy_weight_ = 0;
  std::int64_t recoveries_ = 0;
  std::int64_t moves_ = 0;
};

/// The copy that is to take the place of the one on `node`; null if that does not move.
const ShardCopy* successor_of(const ShardPlacement& shard, const std::string& node);
/// Whether the copy moves away, or is to be dropped.
bool is_departing(const ShardPlacement& shard, const ShardCopy& copy);

}  // namespace troupe
