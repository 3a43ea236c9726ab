#pragma once

#include <chrono>
#include <string>
#include <string_view>
#include <vector>

#include "actors/net/procedure.hpp"
#include "actors/services/documents/bulk.hpp"
#include "actors/services/documents/document_update.hpp"
#include "actors/shards/readers/shard_address.hpp"

namespace troupe {

/// It refers to the text of the request, or to the bytes of the call.
struct ForwardedWrite {
  WriteAction action = WriteAction::index;
  std::string_view id;
  std::string_view routing;
  std::string_view source;
  WriteCondition condition;
  TROUPE_FIELDS(action, id, routing, source, condition)
};

struct ForwardedUpdate {
  DocumentUpdate update;
  /// Whether the reply is to hold the document. The sender filters it.
  bool fetches = false;
  TROUPE_FIELDS(update.doc, update.upsert, update.script, update.doc_as_upsert, update.scripted_upsert,
                update.detect_noop, update.ingests_result, update.retry_on_conflict, fetches)
};

struct ForwardedShard {
  ShardAddress shard;
  /// How many of the call's writes, after those of the shards before it.
  std::size_t count = 0;
  TROUPE_FIELDS(shard, count)
};

struct WriteCall {
  std::vector<ForwardedShard> shards;
  Visibility visibility = Visibility::later;
  std::chrono::nanoseconds timeout{};
  std::vector<ForwardedWrite> writes;
  /// One for each write that is an update, in their order.
  std::vector<ForwardedUpdate> updates;
  TROUPE_FIELDS(shards, visibility, timeout, writes, updates)
};

struct ForwardedOutcome {
  /// At most one.
  std::vector<Error> error;
  WriteEffect effect = WriteEffect::noop;
  Acknowledged acknowledged;
  Stamp stamp;
  std::string result_source;
  TROUPE_FIELDS(error, effect, acknowledged.forced_refresh, acknowledged.copies, stamp, result_source)
};

namespace procedures {

/// To a node with primaries: write these, and reply once they may be acknowledged. What the request itself waits for
/// comes on top.
inline constexpr Procedure<WriteCall, std::vector<ForwardedOutcome>> write{"primary/write", deadlines::patient};

}  // namespace procedures

}  // namespace troupe
