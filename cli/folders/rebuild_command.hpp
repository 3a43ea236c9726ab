#pragma once

#include <string>
#include <vector>

#include "base/settings.hpp"
#include "cli/folders/consent.hpp"

namespace troupe {

/// Prints the state that the folders, or their summaries, add up to, and with consent puts it in the place of whatever
/// the etcd of `node_settings` holds. Throws, having changed nothing, if that etcd has live members or lacks nothing.
void rebuild_etcd(const Settings& node_settings, const std::vector<std::string>& folders, const Consent& consent);

}  // namespace troupe
