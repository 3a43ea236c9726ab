#pragma once

#include <caf/local_actor.hpp>
#include <caf/system_messages.hpp>
#include <chrono>
#include <cstdint>
#include <optional>
#include <vector>

#include "actors/shards/readers/node_tasks.hpp"
#include "actors/shards/readers/reader_source.hpp"
#include "search/phases/shared_limits.hpp"

namespace troupe {

/// The shards that one search reads on this node, as its coordinator or deputy drives them. It starts their actors,
/// lets a few run their query at a time, and keeps those supplied with limits.
///
/// Every step but a release ends in one `ShardReply` to the owner, unless the shard has failed or is released first.
/// A reader is monitored until its query actor has spoken, so that holds even if it quits with the step in its mailbox.
class LocalShards {
 public:
  /// `owner` is a `CoordinatorActor`, and adds the findings to `limits`. Both outlive this.
  LocalShards(caf::local_actor& owner, SearchBrief brief, const SharedLimits& limits, MemoryAccountPtr account);
  LocalShards(const LocalShards&) = delete;
  LocalShards& operator=(const LocalShards&) = delete;
  ~LocalShards();

  /// Before an attempt's first step. With a `source`, the reader is not asked.
  void enlist(Attempt attempt, Result<ReaderActor> reader, ReaderSourcePtr source = nullptr);
  /// For an enlisted shard: no hit of it has a first sort value that is better than `best`, if that is known.
  void note_survey(std::uint32_t place, std::optional<SortValue> best);
  /// Ignores a shard that has said its last. A query waits for `advance`, and then runs as the newest `proceed` says.
  void assign(Attempt attempt, ShardTask::Step step, const Proceed& proceed);
  /// Passes new limits on, and starts the queries whose turn has come. Call it after new steps, replies and findings.
  void advance();
  /// Shards end their query with what they have, and those that start later at once.
  void interrupt();

  bool owes_replies() const { return owed_ != 0; }
  bool has_queries() const { return !running_.empty() || next_ != waiting_.size(); }
  /// Whether every shard has said its last, or was released.
  bool is_done() const { return enlisted_ == 0; }

  // For the owner's handlers.

  bool is_current(Attempt attempt) const;
  void on_started(Attempt attempt, QueryActor actor);
  /// Returns false if the reply is to be ignored.
  bool on_reply(ShardReply& reply);
  void on_down(const caf::down_msg& down);

 private:
  using Clock = std::chrono::steady_clock;

  struct Shard {
    /// None unless it is enlisted.
    std::optional<std::uint32_t> attempt;
    /// Null once the query actor has introduced itself, and if there is none.
    ReaderActor reader;
    ReaderSourcePtr source;
    bool reader_asked = false;
    /// Null until it has introduced itself, and once it has quit.
    QueryActor actor;
    std::uint32_t owed = 0;
    /// What `SharedLimits::spares` needs of its survey.
    bool surveyed = false;
    std::optional<SortValue> best;
    /// Of the limits that it has.
    std::uint64_t version = 0;
    /// Only with `profile`.
    Clock::time_point asked;
    Clock::time_point started;
  };

  CoordinatorActor owner() const;
  void start(std::uint32_t place, std::optional<Proceed> proceed, SurveyScope scope);
  void run_query(std::uint32_t place);
  void update(Shard& shard);
  void forget_reader(Shard& shard);
  void dismiss(std::uint32_t place);

  caf::local_actor& owner_;
  SearchBrief brief_;
  const SharedLimits& limits_;
  MemoryAccountPtr account_;
  Proceed proceed_;
  /// By place.
  std::vector<Shard> shards_;
  /// The queries in the order of their turns, of which `next_` have had theirs.
  std::vector<Attempt> waiting_;
  std::size_t next_ = 0;
  /// The places of the shards that run their query.
  std::vector<std::uint32_t> running_;
  std::size_t enlisted_ = 0;
  std::size_t owed_ = 0;
  /// None is spared before one has run the query, which may turn out to be a bad one.
  bool answered_ = false;
  bool interrupted_ = false;
};

}  // namespace troupe
