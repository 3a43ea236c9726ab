#pragma once

#include <caf/io/middleman_actor.hpp>
#include <functional>
#include <memory>
#include <string>

#include "actors/net/member.hpp"
#include "actors/net/messages.hpp"

namespace troupe {

/// `connected` is told of the actor that the member offers, and with null that the connection is lost.
LinkActor spawn_link(caf::actor_system& system, caf::io::middleman_actor middleman, const std::string& own_id,
                     Member member, std::function<void(std::shared_ptr<const OfferedActor>)> connected);

}  // namespace troupe
