#pragma once

// The actors of a search, and all that they say to each other. They only message actors of their own node: between
// nodes a search is a conversation (see node_tasks.hpp).

#include <caf/typed_actor.hpp>

#include "actors/runtime/message.hpp"
#include "actors/shards/readers/messages.hpp"

namespace troupe {

using DeadlineAtom = caf::atom_constant<caf::atom("deadline")>;
using InterruptAtom = caf::atom_constant<caf::atom("interrupt")>;

/// Runs one search on one shard, from its survey to its fetch. It quits when its coordinator does.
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
    caf::reacts_to<AskPart>,
    // Render these hits, which have won, and quit.
    caf::reacts_to<FetchHits>,
    // From a helper: my work has ended.
    caf::reacts_to<HelpEnded>,
    // You are no longer needed.
    caf::reacts_to<CancelAtom>>;

/// Does a part of a query actor's work, on a loop that would be idle.
using HelperActor = caf::typed_actor<
    // Run the next slice.
    caf::reacts_to<SliceAtom>,
    // Time is up: end with what you have.
    caf::reacts_to<InterruptAtom>,
    // You are no longer needed.
    caf::reacts_to<CancelAtom>>;

/// Whom the query actors of a node work for: the coordinator of the search, or its deputy there.
using CoordinatorActor = caf::typed_actor<
    // From a query actor, first: I am here, and hear limits.
    caf::reacts_to<QueryStarted>,
    // From a query actor, between slices: what I have found since I last told you.
    caf::reacts_to<QueryProgress>,
    // From a query actor: the answer to what I was last asked, or why there is none.
    caf::reacts_to<ShardReply>>;

/// Runs one search across its shards. It quits when its client does.
using SearchActor = CoordinatorActor::extend<
    // Run the next slice.
    caf::reacts_to<SliceAtom>,
    // See whether the timeout, or the time after which the search is cancelled, has passed.
    caf::reacts_to<DeadlineAtom>,
    // From the client, once: run the search.
    caf::replies_to<RunSearch>::with<Result<SearchResult>>,
    // From your deputy of this number: a `NodeReport`.
    caf::reacts_to<std::uint32_t, Remark>>;

/// Runs one search on the shards of its node, for a coordinator on another. It quits when their conversation ends.
using DeputyActor = CoordinatorActor::extend<
    // From the coordinator: `NodeTasks`.
    caf::reacts_to<Remark>,
    // Run the next slice of reading those.
    caf::reacts_to<SliceAtom>>;

/// What a node offers to others.
using ContextOpenerActor = caf::typed_actor<
    // Pass this on to the reader of the copy at its address.
    caf::replies_to<caf::actor_addr, OpenContext>::with<caf::strong_actor_ptr>>;

/// Holds a snapshot of a shard: the shard's own actor its newest, and a reader context a fixed one.
using ReaderActor = caf::typed_actor<
    // Spawn a query actor on your snapshot.
    caf::reacts_to<CoordinatorActor, StartQuery>,
    // Spawn a reader context that keeps your snapshot while the given actor lives; replies with that ReaderActor.
    caf::replies_to<caf::actor_addr, OpenContext>::with<caf::strong_actor_ptr>>;

}  // namespace troupe
