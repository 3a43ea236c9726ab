#pragma once

#include <chrono>
#include <span>
#include <string>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state/index_resolver.hpp"

namespace troupe {

class ShardHost;

enum class CopyState { started, initializing, unassigned };

struct ShownCopy {
  CopyState state = CopyState::unassigned;
  bool primary = false;
  /// Empty while it is unassigned.
  std::string node;
};

/// The copies of some shards, counted by their state.
struct Health {
  enum class Status { green, yellow, red };

  Status status() const;
  double active_percent() const;

  std::int64_t primaries = 0;
  std::int64_t active_primaries = 0;
  std::int64_t active = 0;
  std::int64_t initializing = 0;
  /// Copies beyond those that an index asks for, which are on their way to another node.
  std::int64_t relocating = 0;
  std::int64_t unassigned = 0;
  /// Those of the unassigned whose places are kept for a node that has left.
  std::int64_t delayed = 0;
};

/// What to wait for. By default any health will do.
struct HealthWishes {
  bool are_met(const Health& health, std::int64_t nodes) const;

  Health::Status worst = Health::Status::red;
  std::int64_t least_nodes = 0;
  std::int64_t most_nodes = INT64_MAX;
  std::int64_t least_active = 0;
  bool no_relocating = false;
  bool no_initializing = false;
  std::chrono::nanoseconds timeout = std::chrono::seconds(30);
};

struct HealthReport {
  std::vector<IndexEntry> indices;
  Health health;
  /// Whether a name stands for no index.
  bool missing = false;
  bool timed_out = false;
};

/// Where the copies of shards are, and in what state. Thread-safe.
class HealthService {
 public:
  HealthService(const ClusterView& cluster, const ShardHost& host) : cluster_(cluster), host_(host) {}

  /// The primary first. One that failed to open is unassigned; those of a closed index count as started.
  std::vector<ShownCopy> copies(const IndexEntry& index, std::uint32_t shard) const;
  Health of_shard(const IndexEntry& index, std::uint32_t shard) const;
  Health of(std::span<const IndexEntry> indices) const;

  /// From a job: returns once the indices exist and their health meets the wishes, or at the timeout.
  HealthReport await(std::string_view expression, const IndicesOptions& options, const HealthWishes& wishes) const;

 private:
  CopyState own_state(const IndexMetadata& index, std::uint32_t shard) const;
  void count(const IndexEntry& index, std::uint32_t shard, Health& health) const;

  const ClusterView& cluster_;
  const ShardHost& host_;
};

}  // namespace troupe
