#pragma once

// The actors of a search, and all that they say to each other. Whatever passes between a coordinator and a shard can
// cross to another process.

#include <caf/typed_actor.hpp>

#include "actors/runtime/message.hpp"
#include "actors/shards/readers/messages.hpp"

namespace troupe {

using DeadlineAtom = caf::atom_constant<caf::atom("deadline")>;
using InterruptAtom = caf::atom_constant<caf::atom("interrupt")>;

/// Runs one search's query on one shard. It quits when its coordinator does.
using QueryActor = caf::typed_actor<
    // Run the next slice.
    caf::reacts_to<SliceAtom>,
    // After a survey: run the query.
    caf::reacts_to<Proceed>,
    // The other shards have found enough to spare you work.
    caf::reacts_to<Limits>,
    // Time is up: send what you have.
    caf::reacts_to<InterruptAtom>,
    // A later round of exact terms.
    caf::reacts_to<AggregationQuestion>,
    // Hand your snapshot to a fetch actor, for these hits.
    caf::reacts_to<FetchHits>,
    // You are no longer needed.
    caf::reacts_to<CancelAtom>>;

/// Renders one shard's winning hits.
using FetchActor = caf::typed_actor<
    // Run the next slice.
    caf::reacts_to<SliceAtom>>;

/// Runs one search across its shards. It quits when its client does.
using CoordinatorActor = caf::typed_actor<
    // Run the next slice.
    caf::reacts_to<SliceAtom>,
    // See whether the timeout, or the time after which the search is cancelled, has passed.
    caf::reacts_to<DeadlineAtom>,
    // From the client, once: run the search.
    caf::replies_to<RunSearch>::with<Result<SearchResult>>,
    // From a query actor, first: I am here, and hear limits.
    caf::reacts_to<QueryStarted>,
    // From a query actor, between slices: what I have found since I last told you.
    caf::reacts_to<QueryProgress>,
    // From a query or fetch actor: the answer to what I was last asked, or why there is none.
    caf::reacts_to<ShardReply>>;

/// Holds a snapshot of a shard: the shard's own actor its newest, and a reader context a fixed one.
using ReaderActor = caf::typed_actor<
    // Spawn a query actor on your snapshot.
    caf::reacts_to<CoordinatorActor, StartQuery>,
    // Spawn a reader context that keeps your snapshot while the given actor lives; replies with that ReaderActor.
    caf::replies_to<caf::actor_addr, OpenContext>::with<caf::strong_actor_ptr>>;

}  // namespace troupe
