#pragma once

#include <string>

#include "cli/folders/consent.hpp"

namespace troupe {

/// Prints which shards a stopped node of a cluster has, and with consent makes its folder that of a single node. A
/// shard that it lacks then fails as one whose files are lost.
void detach_folder(const std::string& path, const Consent& consent);

}  // namespace troupe
