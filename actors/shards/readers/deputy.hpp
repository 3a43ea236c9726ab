#pragma once

#include <functional>

#include "actors/net/conversation.hpp"
#include "actors/shards/readers/protocols.hpp"

namespace troupe {

/// The reader of this node's copy of a shard, or why it has none to read.
using ReaderFinder = std::function<Result<ReaderActor>(const ShardAddress&)>;

/// Spawns a `DeputyActor`, and returns the voice that reaches it.
Voice spawn_deputy(caf::actor_system& system, Voice coordinator, ReaderFinder find_reader);

}  // namespace troupe
