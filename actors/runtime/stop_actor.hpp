#pragma once

#include <caf/actor.hpp>
#include <caf/scoped_actor.hpp>
#include <caf/send.hpp>

namespace troupe {

/// Tells an actor to quit, and blocks until it has. Not for a loop thread.
inline void stop_actor(const caf::actor& actor) {
  const caf::scoped_actor waiting(actor->home_system(), true);
  caf::anon_send_exit(actor, caf::exit_reason::user_shutdown);
  waiting->wait_for(actor);
}

}  // namespace troupe
