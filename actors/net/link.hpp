#pragma once

#include <caf/io/middleman_actor.hpp>
#include <functional>
#include <memory>

#include "actors/cluster/state/placement.hpp"
#include "actors/net/protocols.hpp"

namespace troupe {

Error node_not_connected(std::string_view node);

/// `connected` is told of the member's port, and with null that the connection is lost.
LinkActor spawn_link(caf::actor_system& system, caf::io::middleman_actor middleman, Member member,
                     std::function<void(std::shared_ptr<const PeerPort>)> connected);

}  // namespace troupe
