#pragma once

#include <caf/io/middleman_actor.hpp>

#include "base/settings.hpp"

namespace troupe {

/// A middleman whose connections use mutual TLS. It runs until it is killed.
///
/// CAF's own never clears OpenSSL's queue of errors, which all connections of its one thread share. With OpenSSL 3 a
/// peer that hangs up leaves an error there, and every other connection then fails at its next read.
caf::io::middleman_actor spawn_tls_middleman(caf::actor_system& system, const Settings& node_settings);

}  // namespace troupe
