#pragma once

// What a primary and its replicas say to each other, through `Peers`.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/cluster/state/cluster_state.hpp"
#include "actors/shards/protocols.hpp"

namespace troupe {

/// A shard, across deletions of its index.
struct ShardName {
  /// The index as this node has it now. Throws a 503 unless it is open and this node has a copy of the shard.
  IndexEntry local_entry(const Node& node) const;

  std::string index;
  std::string uuid;
  std::uint32_t number = 0;
  TROUPE_FIELDS(index, uuid, number)
};

/// To a replica: apply and log the writes after `after_seq_no`. The reply, once they may be acknowledged, is empty.
struct AppendCall {
  static constexpr const char* procedure = "replica/append";

  ShardName shard;
  Mandate mandate;
  std::int64_t after_seq_no = -1;
  /// The record of the schema for all of `records`; empty if it is that of the last call.
  std::string schema;
  std::vector<std::string> records;
  TROUPE_FIELDS(shard, mandate, after_seq_no, schema, records)
};

/// To a replica: reply once searches see the writes up to `seq_no`.
struct ShowCall {
  static constexpr const char* procedure = "replica/show";

  ShardName shard;
  std::int64_t seq_no = -1;
  Visibility visibility = Visibility::immediate;
  TROUPE_FIELDS(shard, seq_no, visibility)
};

/// To a recovering copy: drop what `history` lacks; or, if there are `files`, fetch them from `primary` and start from
/// those. The reply is the copy's own history; none if it cannot be opened.
struct FollowCall {
  static constexpr const char* procedure = "replica/follow";

  ShardName shard;
  Mandate mandate;
  WriteHistory history;
  std::string primary;
  /// Sizes by name.
  std::map<std::string, std::uint64_t> files;
  TROUPE_FIELDS(shard, mandate, history, primary, files)
};

/// To a primary: the reply is the next piece of a file that it has offered.
struct FileCall {
  static constexpr const char* procedure = "primary/file";

  ShardName shard;
  std::string allocation;
  std::string name;
  std::uint64_t offset = 0;
  TROUPE_FIELDS(shard, allocation, name, offset)
};

}  // namespace troupe
