#pragma once

#include <caf/typed_event_based_actor.hpp>
#include <deque>
#include <functional>
#include <vector>

#include "actors/services/search/search_plan.hpp"
#include "search/phases/shared_limits.hpp"

namespace troupe {

/// A coordinator's side of the talk with its shards. It passes limits on by itself, in the coordinator's handlers, and
/// queues all other replies for the fiber that runs the search.
class ShardGroup {
 public:
  /// `wake` resumes the fiber if it waits.
  ShardGroup(CoordinatorActor::base& self, const SearchPlan& plan, std::function<void()> wake);

  // For the fiber.

  void survey(std::uint32_t place, SurveyScope scope);
  /// Fills in the limits and the interrupt.
  void query(std::uint32_t place, Proceed proceed);
  void ask(std::uint32_t place, AggregationQuestion question);
  void fetch(std::uint32_t place, std::vector<Hit> hits);
  /// Stops the shard's actor, if it has one; what it has yet to say is ignored.
  void release(std::uint32_t place);
  /// Waits for the next reply. One is due.
  ShardReply next_reply();

  /// Makes the next try use another copy; false if there is none.
  bool use_next_copy(std::uint32_t place);
  /// The node of the copy in use.
  std::string node_of(std::uint32_t place) const;
  /// Whether what the shard said has gone into limits or results, which then cannot outlive it.
  bool has_contributed(std::uint32_t place) const { return shards_[place].contributed; }
  /// Releases all shards, and forgets what they found.
  void restart();
  const SharedLimits& limits() const { return limits_; }

  // For the coordinator's handlers.

  /// Shards end their query with what they have, and those that start later at once.
  void interrupt();
  void on_started(Attempt attempt, QueryActor actor);
  void on_progress(QueryProgress& progress);
  void on_reply(ShardReply& reply);
  /// An actor on another node has gone.
  void on_down(const caf::down_msg& down);

 private:
  struct Shard {
    std::uint32_t attempt = 0;
    std::size_t copy = 0;
    /// Null until it has introduced itself, and once it has quit.
    QueryActor actor;
    /// What is monitored in the stead of the node that the shard is on, if that is another.
    caf::actor_addr watched;
    bool querying = false;
    bool sharing = false;
    bool contributed = false;
    /// Of the limits that it has.
    std::uint64_t version = 0;
  };

  void start(std::uint32_t place, std::optional<Proceed> proceed, SurveyScope scope);
  bool is_current(Attempt attempt) const { return shards_[attempt.shard].attempt == attempt.number; }
  void lose(Attempt attempt, Error error);
  void share(Findings findings);
  void update(Shard& shard);

  CoordinatorActor::base& self_;
  const SearchPlan& plan_;
  std::function<void()> wake_;
  std::vector<Shard> shards_;
  /// The places of the shards that run their query.
  std::vector<std::uint32_t> querying_;
  std::deque<ShardReply> replies_;
  SharedLimits limits_;
  std::uint64_t version_ = 0;
  bool interrupted_ = false;
};

}  // namespace troupe
