#pragma once

#include <caf/typed_event_based_actor.hpp>
#include <chrono>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "actors/services/search/remote_shards.hpp"
#include "actors/services/search/search_plan.hpp"
#include "actors/shards/readers/local_shards.hpp"
#include "search/phases/shared_limits.hpp"

namespace troupe {

/// A coordinator's side of the talk with its shards, on whichever nodes. It passes limits on by itself, in the
/// coordinator's handlers, and queues all other replies for the fiber that runs the search.
class ShardGroup {
 public:
  /// `wake` resumes the fiber if it waits. The plan's copies change if they are chosen again.
  ShardGroup(SearchActor::base& self, SearchPlan& plan, std::function<void()> wake);

  // For the fiber. What it asks of other nodes is sent when it waits for a reply, in one message to each.

  void survey(std::uint32_t place, SurveyScope scope);
  /// Each node runs its queries in the order of these calls, with the limits and the interrupt of the moment.
  void query(std::uint32_t place, const Proceed& proceed) { assign(place, ShardTask::Query(), proceed); }
  void ask(std::uint32_t place, AskPart question) { assign(place, std::move(question)); }
  void fetch(std::uint32_t place, std::vector<Hit> hits) { assign(place, FetchHits{std::move(hits)}); }
  /// Stops the shard's actor, if it has one; what it has yet to say is ignored.
  void release(std::uint32_t place);
  /// Waits for the next reply. One is due.
  ShardReply next_reply();

  /// Makes the next try use another copy than the one that failed so; false if there is none.
  bool use_next_copy(std::uint32_t place, const Error& failure);
  /// The node of the copy in use.
  std::string node_of(std::uint32_t place) const;
  /// Whether what the shard said has gone into limits or results, which then cannot outlive it.
  bool has_contributed(std::uint32_t place) const { return shards_[place].contributed; }
  /// Releases all shards, and forgets what they found.
  void restart();

  // For the coordinator's handlers.

  /// Shards end their query with what they have, and those that start later at once.
  void interrupt();
  void on_started(Attempt attempt, QueryActor actor) { local_.on_started(attempt, std::move(actor)); }
  void on_progress(QueryProgress& progress);
  void on_reply(ShardReply& reply);
  void on_down(const caf::down_msg& down) { local_.on_down(down); }
  void on_remark(std::uint32_t deputy, const Remark& remark);

 private:
  enum class Stage { unstarted, started, ended };

  struct Shard {
    std::uint32_t attempt = 0;
    std::size_t copy = 0;
    /// How often its copies were chosen again.
    std::uint32_t choices = 0;
    Stage stage = Stage::unstarted;
    /// Null if it is on this node.
    RemoteShards* remote = nullptr;
    bool querying = false;
    bool contributed = false;
    /// Whether the coordinator has surveyed it, and the survey's `best`.
    bool surveyed_here = false;
    std::optional<SortValue> best{};
  };

  SearchBrief brief() const;
  /// An actor costs several times as much as most surveys, so the fiber makes those of this node's shards itself,
  /// while they are quick. Returns whether it has.
  bool survey_here(std::uint32_t place, SurveyScope scope);
  void assign(std::uint32_t place, ShardTask::Step step, const Proceed& proceed = {});
  /// Returns the name of the shard's reader, if that is on another node.
  std::optional<ReaderName> start(std::uint32_t place);
  RemoteShards& deputy_on(const std::string& node);
  bool is_current(Attempt attempt) const;
  void take(QueryProgress& progress);
  void take(ShardReply reply);
  void end_query(Shard& shard);
  void advance();

  SearchActor::base& self_;
  SearchPlan& plan_;
  std::function<void()> wake_;
  std::vector<Shard> shards_;
  SharedLimits limits_;
  LocalShards local_;
  /// By the number of the deputy.
  std::map<std::uint32_t, RemoteShards> remotes_;
  std::uint32_t last_deputy_ = 0;
  std::deque<ShardReply> replies_;
  std::size_t queries_ = 0;
  /// How much longer than quick ones its surveys have taken.
  std::chrono::nanoseconds survey_excess_{};
  bool interrupted_ = false;
};

}  // namespace troupe
