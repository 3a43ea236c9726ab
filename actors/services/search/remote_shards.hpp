#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "actors/net/conversation.hpp"
#include "actors/shards/readers/node_tasks.hpp"
#include "search/phases/shared_limits.hpp"

namespace troupe {

/// The shards that one search reads on another node: a coordinator's end of the conversation with a deputy. Tasks
/// gather until `flush` sends them as one message.
class RemoteShards {
 public:
  /// `limits` outlives this.
  RemoteShards(std::string node, Voice deputy, SearchBrief brief, const SharedLimits& limits);

  const std::string& node() const { return node_; }
  /// Only until the first `flush`: a deputy quits with its last shard, and might miss a later one.
  bool takes_shards() const { return tasks_.brief.has_value(); }

  /// A task that names a reader adds a shard.
  void assign(ShardTask task, const Proceed& proceed);
  /// One of the shards has said its last.
  void note_shard_ended() { --shards_; }
  /// The deputy's queries run long, and it has these limits.
  void note_wish(Limits known) { wants_better_ = std::move(known); }
  /// Its queries have ended, and need neither limits nor an interrupt.
  void note_query_ended() { --queries_; }
  void note_conversation_ended();

  /// Sends the tasks, if there are any. Once no shard is left it ends the conversation instead.
  void flush();
  /// These send a message only if that can still spare the node work.
  void offer_limits();
  void interrupt();

 private:
  void send();

  std::string node_;
  Voice deputy_;
  const SharedLimits* limits_;
  NodeTasks tasks_;
  std::size_t shards_ = 0;
  std::size_t queries_ = 0;
  std::optional<Limits> wants_better_;
  bool interrupted_ = false;
};

}  // namespace troupe
