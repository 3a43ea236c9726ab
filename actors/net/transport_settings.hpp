#pragma once

#include <string>

#include "actors/runtime/runtime.hpp"
#include "base/settings.hpp"

namespace troupe {

/// Whether the node's settings name an etcd. If not, it is a cluster of one, without an actor port.
bool admits_other_nodes(const Settings& node_settings);
std::string transport_host(const Settings& node_settings);
bool uses_transport_tls(const Settings& node_settings);

using RuntimeExtension = decltype(Runtime::Options::extension);

/// Loads CAF's middleman if the node admits others. `add_messages` names those that go to the offered actor. Throws a
/// 400 if the settings would open the actor port beyond the loopback without TLS.
RuntimeExtension transport_extension(const Settings& node_settings, const RuntimeExtension& add_messages);

}  // namespace troupe
