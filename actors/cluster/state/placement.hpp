#pragma once

// Which nodes hold the copies of a shard. It is part of the cluster's metadata, and changes by compare-and-swap.

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/json.hpp"

namespace troupe {

class Node;
struct ClusterState;
struct IndexMetadata;

/// A node that holds a lease in etcd.
struct Member {
  static Member from_json(const Json& json);
  Json to_json() const;
  bool operator==(const Member&) const = default;

  std::string id;
  std::string name;
  /// New with each process.
  std::string incarnation;
  /// Where its actors are reached.
  std::string host;
  std::uint16_t port = 0;
};

/// By id.
using Members = std::map<std::string, Member>;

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

Json placement_to_json(const IndexPlacement& placement);
IndexPlacement placement_from_json(const Json& json);

/// Brings every index's placement in line with the live members: appoints primaries, assigns and drops replicas, and
/// moves copies from full nodes to empty ones. Returns whether anything changed.
bool plan_placement(ClusterState& state, std::int64_t now_millis);

// These are for a primary, from a job. Each throws a 503 `stale_primary_exception` unless `term` is still the shard's,
// and another 503 while etcd is away. When one returns, this node's state has the change.

/// Returns false, and changes nothing, if the copy has been given another allocation meanwhile.
bool mark_copy_in_sync(Node& node, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                       const ShardCopy& copy);
/// The copy on `copy_node` has missed a write, or is damaged: it leaves the in-sync set and recovers anew. If it is the
/// primary, another in-sync copy takes over; without one, it stays, and is noted as failed.
void mark_copy_stale(Node& node, const IndexMetadata& index, std::uint32_t shard, std::int64_t term,
                     const std::string& copy_node);

}  // namespace troupe
