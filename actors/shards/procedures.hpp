#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/shards/copy/orders.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "index/shard/merge_goal.hpp"
#include "index/shard/stored_document.hpp"

namespace troupe {

struct AppendCall {
  ShardAddress shard;
  AppendOrder order;
  /// Of the record of the schema for all of `records`. That record is left out if the last call had the same.
  std::uint64_t schema_hash = 0;
  std::string schema;
  /// They refer to the primary's records, or to the bytes of the call.
  std::vector<std::string_view> records;
  TROUPE_FIELDS(shard, order, schema_hash, schema, records)
};

struct FollowCall {
  ShardAddress shard;
  FollowOrder order;
  TROUPE_FIELDS(shard, order)
};

struct FileCall {
  ShardAddress shard;
  std::uint64_t offer = 0;
  std::string name;
  std::uint64_t offset = 0;
  TROUPE_FIELDS(shard, offer, name, offset)
};

struct GetCall {
  ShardAddress shard;
  std::string id;
  bool realtime = true;
  bool refresh = false;
  TROUPE_FIELDS(shard, id, realtime, refresh)
};

/// What every copy of some indices does by itself.
struct ShardOrder {
  enum class Kind { await, await_writes, refresh, flush, merge };

  Kind kind = Kind::await;
  bool force = false;
  MergeGoal goal;
  bool primary_only = false;
  std::vector<std::string> uuids;
  TROUPE_FIELDS(kind, force, goal.max_segments, goal.only_expunge_deletes, primary_only, uuids)
};

/// By UUID, then by shard; none where the node has no copy that the order concerns.
using OrderResults = std::map<std::string, std::vector<std::optional<Result<Done>>>>;

namespace procedures {

/// To a replica. Writes wait for it, so one that does not answer is soon left behind. Waiting for a refresh gets
/// longer.
inline constexpr Procedure<AppendCall, Done> append{"replica/append", std::chrono::minutes(1)};
/// To a replica, which may replay its log or fetch files first.
inline constexpr Procedure<FollowCall, FollowAnswer> follow{"replica/follow", deadlines::lengthy};
/// To a primary: the next piece of a file that you have offered.
inline constexpr Procedure<FileCall, std::string> read_file{"primary/file", deadlines::patient};
/// To any copy: the document of this id.
inline constexpr Procedure<GetCall, std::optional<StoredDocument>> get{"shard/get", deadlines::patient};
/// To each node with a copy. A merge gets longer.
inline constexpr Procedure<ShardOrder, OrderResults> order{"shards/order", deadlines::patient};

}  // namespace procedures

}  // namespace troupe
