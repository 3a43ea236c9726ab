#pragma once

// Which nodes hold the copies of a shard. It is part of the cluster's metadata, and changes by compare-and-swap.

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "actors/net/member.hpp"
#include "base/json.hpp"

namespace troupe {

struct ShardCopy {
  enum class State {
    /// It has every acknowledged write. Only such a copy serves reads, or becomes the primary.
    in_sync,
    /// The primary brings it up to date, starting from whatever its node has.
    recovering,
    /// Its node has left. Its place is kept for a while, in case the node returns with its files.
    absent,
  };

  bool operator==(const ShardCopy&) const = default;

  std::string node;
  State state = State::recovering;
  /// New each time that the copy starts to recover, so that an earlier recovery cannot vouch for it.
  std::string allocation;
  /// The process of `node` that it was assigned to.
  std::string incarnation;
  std::int64_t absent_since_millis = 0;
};

/// When a primary is appointed, the term grows and every other copy becomes `recovering`: they may hold writes that the
/// new primary lacks, and roll back to the global checkpoint before they catch up.
struct ShardPlacement {
  const ShardCopy* copy_on(const std::string& node) const;
  ShardCopy* copy_on(const std::string& node);
  bool is_in_sync_on(const std::string& node) const;
  std::size_t in_sync_count() const;
  /// The primary's first.
  std::vector<std::string> in_sync_nodes() const;
  bool operator==(const ShardPlacement&) const = default;

  std::int64_t primary_term = 1;
  /// The node of an in-sync copy; empty while none is on a live node.
  std::string primary;
  /// The primary's too. At most one on a node.
  std::vector<ShardCopy> copies;
  /// The last term whose primary failed with no copy to stand in for it.
  std::int64_t failed_term = 0;
};

/// By shard number.
using IndexPlacement = std::vector<ShardPlacement>;
using IndexPlacementPtr = std::shared_ptr<const IndexPlacement>;

/// Every shard has its only copy on one node, which has the files.
IndexPlacementPtr placement_on(const Member& member, std::uint32_t shard_count);

Json placement_to_json(const IndexPlacement& placement);
IndexPlacement placement_from_json(const Json& json);

}  // namespace troupe
