#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/shards/mandate.hpp"
#include "actors/shards/readers/shard_address.hpp"
#include "index/shard/merge_goal.hpp"
#include "index/shard/stored_document.hpp"
#include "index/shard/visibility.hpp"
#include "index/shard/write_history.hpp"

namespace troupe {

struct AppendCall {
  ShardAddress shard;
  Mandate mandate;
  std::int64_t after_seq_no = -1;
  /// The record of the schema for all of `records`; empty if it is that of the last call.
  std::string schema;
  std::vector<std::string> records;
  TROUPE_FIELDS(shard, mandate, after_seq_no, schema, records)
};

struct ShowCall {
  ShardAddress shard;
  std::int64_t seq_no = -1;
  Visibility visibility = Visibility::immediate;
  TROUPE_FIELDS(shard, seq_no, visibility)
};

struct FollowCall {
  ShardAddress shard;
  Mandate mandate;
  WriteHistory history;
  std::string primary;
  /// Sizes by name.
  std::map<std::string, std::uint64_t> files;
  TROUPE_FIELDS(shard, mandate, history, primary, files)
};

struct FileCall {
  ShardAddress shard;
  std::string allocation;
  std::string name;
  std::uint64_t offset = 0;
  TROUPE_FIELDS(shard, allocation, name, offset)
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
  enum class Kind { await, refresh, flush, merge };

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

/// To a replica: apply and log the writes after `after_seq_no`, and reply once they may be acknowledged.
inline constexpr Procedure<AppendCall, Done> append{"replica/append", deadlines::patient};
/// To a replica: reply once searches see the writes up to `seq_no`, which may wait for somebody's refresh.
inline constexpr Procedure<ShowCall, Done> show{"replica/show", deadlines::lengthy};
/// To a recovering copy: drop what `history` lacks; or, if there are `files`, fetch them from `primary` and start from
/// those. The reply is the copy's own history; none if it cannot be opened.
inline constexpr Procedure<FollowCall, std::optional<WriteHistory>> follow{"replica/follow", deadlines::lengthy};
/// To a primary: the next piece of a file that you have offered.
inline constexpr Procedure<FileCall, std::string> read_file{"primary/file", deadlines::patient};
/// To any copy: the document of this id.
inline constexpr Procedure<GetCall, std::optional<StoredDocument>> get{"shard/get", deadlines::patient};
/// To each node with a copy. A merge gets longer.
inline constexpr Procedure<ShardOrder, OrderResults> order{"shards/order", deadlines::patient};

}  // namespace procedures

}  // namespace troupe
