#pragma once

// How an actor that holds a snapshot serves the ReaderActor protocol:
//
//   [this](CoordinatorActor& coordinator, StartQuery& start) { start_query(system(), source(), coordinator, start); },
//   [this](caf::actor_addr& owner, OpenContext& open) { return open_context(system(), source(), owner, open); },

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "actors/shards/readers/protocols.hpp"
#include "actors/shards/readers/search_counters.hpp"
#include "search/scoring/shard_context.hpp"

namespace troupe {

/// A snapshot, and what a search of it needs from its node.
struct ReaderSource {
  ShardReader reader;
  std::shared_ptr<SearchCounters> counters;
  std::string node_id;
  /// Called, on any loop thread, when a search finds the snapshot's files damaged. May be empty.
  std::function<void(const Error&)> on_damage;
};

using ReaderSourcePtr = std::shared_ptr<const ReaderSource>;

/// For a coordinator that has the source itself. The actor does not introduce itself. `start` has a query or a survey
/// that is not empty.
QueryActor spawn_query_actor(caf::actor_system& system, ReaderSourcePtr source, CoordinatorActor coordinator,
                             StartQuery start);
/// The same survey without an actor, on the calling fiber, and nothing stays for the query. None if it fails.
std::optional<ShardSurvey> try_survey(const ReaderSource& source, SearchRequestPtr request, ShardRole role,
                                      SurveyScope scope);
ShardVersion version_of(const ReaderSource& source);

// Where `source` is an error, as for a shard that failed to open, searches get that error.

/// Moves from `start`.
void start_query(caf::actor_system& system, Result<ReaderSource> source, const CoordinatorActor& coordinator,
                 StartQuery& start);
caf::strong_actor_ptr open_context(caf::actor_system& system, Result<ReaderSource> source, const caf::actor_addr& owner,
                                   const OpenContext& open);

}  // namespace troupe
