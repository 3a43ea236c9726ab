#pragma once

// The two actors that connect nodes: each node publishes a port, and has a link to each other node's port.

#include <caf/typed_actor.hpp>
#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "actors/net/conversation.hpp"
#include "actors/net/remote_call.hpp"
#include "actors/runtime/message.hpp"

namespace troupe {

using HelloAtom = caf::atom_constant<caf::atom("hello")>;

struct RemoteReply {
  Result<std::string> result;
  TROUPE_FIELDS(result)
};

struct OutgoingCall {
  RemoteCall call;
  /// How long to wait for the reply.
  std::chrono::nanoseconds patience;
};

/// One that is empty, and not the last, only shows that the conversation goes on. The port answers it in kind.
struct RemoteRemark {
  std::uint64_t conversation = 0;
  Remark remark;
  bool opens = false;
  TROUPE_FIELDS(conversation, remark, opens)
};

struct OutgoingRemark {
  std::uint64_t conversation = 0;
  Remark remark;
  /// Only with the first: it reaches the opener.
  std::shared_ptr<Voice> opener;
  /// How long the other node may be silent, although it is asked for a sign of life.
  std::chrono::nanoseconds patience;
};

TROUPE_WIRE_MESSAGE(RemoteRemark)
TROUPE_WIRE_MESSAGE(RemoteCall)
TROUPE_WIRE_MESSAGE(RemoteReply)

using PortActor = caf::typed_actor<
    // I have connected, and speak this version. Which do you, and which actor do you offer? This never changes.
    caf::replies_to<HelloAtom, std::uint32_t>::with<std::uint32_t, caf::strong_actor_ptr>,
    // Run this procedure as a job, and cancel it if the given link ends first.
    caf::replies_to<caf::actor_addr, RemoteCall>::with<RemoteReply>,
    // From a link: nobody waits for the call of this number any more.
    caf::reacts_to<CancelAtom, std::uint64_t>,
    // From a link: pass this on to whoever answers the conversation.
    caf::reacts_to<RemoteRemark>>;

/// Keeps a connection to one process. CAF never fails a request to a node that has died, so the link does.
using LinkActor = caf::typed_actor<
    // Pass this on to the port.
    caf::replies_to<OutgoingCall>::with<Result<std::string>>,
    // The same, for a conversation.
    caf::reacts_to<OutgoingRemark>,
    // From the port: pass this on to whoever opened the conversation.
    caf::reacts_to<RemoteRemark>,
    // From yourself: try to connect.
    caf::reacts_to<WakeAtom>,
    // From yourself: a deadline may have passed.
    caf::reacts_to<AlarmAtom>,
    // The node has left.
    caf::reacts_to<CancelAtom>>;

/// The one actor of a node that the others' actors may message directly. The layer that offers it knows its type.
struct OfferedActor {
  caf::strong_actor_ptr actor;
};

}  // namespace troupe

TROUPE_LOCAL_MESSAGE(troupe::OutgoingCall)
TROUPE_LOCAL_MESSAGE(troupe::OutgoingRemark)
TROUPE_LOCAL_MESSAGE(troupe::Result<std::string>)
