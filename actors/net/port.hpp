#pragma once

#include <functional>

#include "actors/net/protocols.hpp"
#include "actors/node/node.hpp"

namespace troupe {

/// Starts a call as a job, which ends by calling `done`.
using CallStarter = std::function<JobHandle(RemoteCall call, std::function<void(Result<std::string>)> done)>;

/// It runs until it is sent an exit message.
PortActor spawn_port(Node& node, CallStarter start);

}  // namespace troupe
