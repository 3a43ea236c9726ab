#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "actors/cluster/state/allocation_verdict.hpp"

namespace troupe {

/// What an operator asks of one shard.
struct RerouteCommand {
  enum class Kind { move, cancel, allocate_replica, allocate_stale_primary, allocate_empty_primary };
  /// By `Kind`.
  static constexpr std::string_view names[] = {"move", "cancel", "allocate_replica", "allocate_stale_primary",
                                               "allocate_empty_primary"};

  std::string_view name() const { return names[static_cast<std::size_t>(kind)]; }

  Kind kind = Kind::move;
  std::string index;
  std::int32_t shard = 0;
  /// Where the copy is to be; for `cancel`, where it is.
  std::string node;
  std::string from_node;
  bool allow_primary = false;
  bool accept_data_loss = false;
};

/// Carries out a command whose nodes are given by id, unless a verdict forbids it. Throws a 404 for a shard that does
/// not exist. Whether the node of a stale primary has the files is for the caller to find out.
std::vector<Verdict> apply_command(ClusterState& state, const RerouteCommand& command, std::int64_t now_millis);
/// The verdict of a command that makes no sense.
Verdict refusal_of(const RerouteCommand& command, std::string why);

/// Has every copy that has failed try again now.
void retry_failed_shards(ClusterState& state);

}  // namespace troupe
