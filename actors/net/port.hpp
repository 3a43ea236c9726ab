#pragma once

#include <functional>

#include "actors/net/messages.hpp"
#include "actors/runtime/job.hpp"

namespace troupe {

/// Starts a call as a job, which ends by calling `done`.
using CallStarter = std::function<JobHandle(RemoteCall call, std::function<void(Result<std::string>)> done)>;

/// It runs until it is sent an exit message.
PortActor spawn_port(caf::actor_system& system, OfferedActor offered, CallStarter start, Answerer answer);

}  // namespace troupe
