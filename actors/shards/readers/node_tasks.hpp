#pragma once

// What a coordinator and its deputy on another node say to each other. Each remark is one of these two in msgpack:
// `NodeTasks` for a phase, and one `NodeReport` when all of them are done.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "actors/shards/readers/messages.hpp"

namespace troupe {

/// What all shards of a search have in common.
struct SearchBrief {
  /// Crosses to another process as its source, and is parsed again there.
  SearchRequestPtr request;
  /// But for the place.
  ShardRole role;
  /// How many shards of a node run their query at once.
  std::uint32_t concurrency = 1;
  /// Whether a deputy may fetch the best hits of its node before they are known to win, which saves a round.
  bool fetch_early = false;
  TROUPE_FIELDS(request, role, concurrency, fetch_early)
};

/// A reader on a deputy's node: the shard's own, or a context.
struct ReaderName {
  ShardAddress shard;
  /// For a context: CAF's names for its process and its actor.
  std::string process;
  std::uint64_t context = 0;
  TROUPE_FIELDS(shard, process, context)
};

struct ShardTask {
  struct Query {
    TROUPE_FIELDS()
  };
  /// The one step that gets no reply: stop, and say no more.
  struct Release {
    TROUPE_FIELDS()
  };
  using Step = std::variant<SurveyScope, Query, AskPart, FetchHits, Release>;

  Attempt attempt;
  Step step;
  /// Only with an attempt's first step, which is a survey or the query.
  std::optional<ReaderName> reader;
  TROUPE_FIELDS(attempt, step, reader)
};

struct NodeTasks {
  /// Only in the first, which also names all readers.
  std::optional<SearchBrief> brief;
  /// For the queries among the tasks. Its limits and its interrupt are for those that run already too.
  Proceed proceed;
  std::vector<ShardTask> tasks;
  TROUPE_FIELDS(brief, proceed, tasks)
};

struct NodeReport {
  /// All that the shards have found since the last report. It counts before the replies.
  std::vector<QueryProgress> progress;
  /// Each is a `ShardReply`, packed when it came so that the report's size is known.
  std::vector<std::string> replies;
  /// From a node whose queries run long: the limits that it has. It wants to hear, once, of tighter ones.
  std::optional<Limits> wants_better;
  /// Why the deputy has given up all of its shards.
  std::optional<Error> failure;
  TROUPE_FIELDS(progress, replies, wants_better, failure)
};

}  // namespace troupe
