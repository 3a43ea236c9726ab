#pragma once

#include <memory>
#include <string_view>

#include "actors/services/rewrites/hit_source.hpp"
#include "actors/services/rewrites/remote_host.hpp"

namespace troupe {

/// A scroll on another server that speaks OpenSearch's API. `body` is that of the search.
std::unique_ptr<HitSource> scroll_remotely(RemoteHost remote, std::string_view indices, Json body);

}  // namespace troupe
