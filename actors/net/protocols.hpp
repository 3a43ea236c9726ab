#pragma once

// The two actors that connect nodes: each node publishes a port, and has a link to each other node's port.

#include <caf/typed_actor.hpp>
#include <cstdint>
#include <string>

#include "actors/shards/readers/protocols.hpp"

namespace troupe {

struct RemoteCall {
  std::string procedure;
  std::string request;
  /// Of the caller's state.
  std::uint64_t version = 0;
  /// Of the process that the caller means: another may have taken its address.
  std::string incarnation;
  TROUPE_FIELDS(procedure, request, version, incarnation)
};

struct RemoteReply {
  Result<std::string> result;
  TROUPE_FIELDS(result)
};

TROUPE_WIRE_MESSAGE(RemoteCall)
TROUPE_WIRE_MESSAGE(RemoteReply)

/// As a reader, it passes each message on to the shard at its `address`.
using PortActor = ReaderActor::extend<
    // Run this procedure as a job, and cancel it if the given actor ends first.
    caf::replies_to<caf::actor_addr, RemoteCall>::with<RemoteReply>>;

/// Keeps a connection to one process. CAF never fails a request to a node that has died, so the link does.
using LinkActor = caf::typed_actor<
    // Pass this on to the port.
    caf::replies_to<RemoteCall>::with<Result<std::string>>,
    // From yourself: try to connect.
    caf::reacts_to<WakeAtom>,
    // The node has left.
    caf::reacts_to<CancelAtom>>;

struct PeerPort {
  PortActor actor;
};

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::Result<std::string>)
