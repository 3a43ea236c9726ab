#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "actors/node/node.hpp"

namespace troupe {

/// The copies of some shards, counted by their state.
struct Health {
  enum class Status { green, yellow, red };

  static Health of(const Node& node, std::span<const IndexEntry> indices);
  void add_shard(const Node& node, const IndexEntry& index, std::uint32_t shard);

  Status status() const;
  std::string_view status_name() const;
  double active_percent() const;

  std::int64_t primaries = 0;
  std::int64_t active_primaries = 0;
  std::int64_t active = 0;
  std::int64_t initializing = 0;
  /// Copies beyond those that an index asks for, which are on their way to another node.
  std::int64_t relocating = 0;
  std::int64_t unassigned = 0;
};

}  // namespace troupe
