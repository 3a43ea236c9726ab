#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "tests/simulation/timeline.hpp"

namespace troupe::simulation {

/// An index's name and UUID, which are the same here, and a shard's number.
using ShardId = std::pair<std::string, std::uint32_t>;

struct Write {
  bool operator==(const Write&) const = default;

  /// Of the client's operation, from 1.
  std::uint32_t id = 0;
  std::uint32_t document = 0;
  std::int64_t term = 0;
};

/// What a disk has of one shard.
struct Files {
  bool is_harmed() const { return damaged || unreadable; }

  std::vector<Write> writes;
  /// How many of them a power cut keeps, how many the commit has, and how many the log no longer has.
  std::size_t durable = 0;
  std::size_t committed = 0;
  std::size_t trimmed = 0;
  /// Damage that only a checksum or a read finds, and damage that keeps it from opening.
  bool damaged = false;
  bool unreadable = false;
  /// Whether `damaged` came about while the placement did not list them.
  bool damaged_at_rest = false;
};

class Node;

/// What outlasts a process.
struct Machine {
  /// Of its data folder.
  std::string id;
  std::map<ShardId, Files> files;
  std::set<ShardId> ever_opened;
  /// The folder's copy of the metadata; null in a new folder.
  ClusterStatePtr metadata;

  Time hung_since{};
  Time hung_until{};
  Time full_until{};
  /// Until when it cannot reach etcd; and until when nothing that it sends reaches each other machine.
  Time off_etcd_until{};
  std::map<const Machine*, Time> muted_until;

  /// Null while it is down.
  std::shared_ptr<Node> node;
};

}  // namespace troupe::simulation
