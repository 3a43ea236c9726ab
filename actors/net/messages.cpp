#include "actors/net/messages.hpp"

#include "actors/runtime/wire.hpp"

namespace troupe {

TROUPE_DEFINE_WIRE(RemoteCall)
TROUPE_DEFINE_WIRE(RemoteReply)
TROUPE_DEFINE_WIRE(RemoteRemark)

}  // namespace troupe
