#pragma once

#include "actors/net/http_endpoint.hpp"
#include "base/json.hpp"
#include "base/settings.hpp"

namespace troupe {

/// A server that a `_reindex` may read from.
struct RemoteHost : HttpEndpoint {
  /// Reads `source.remote`. Throws unless `reindex.remote.allowlist`, among the node's settings, has the host.
  static RemoteHost parse(const Json& json, const Settings& node_settings);
};

}  // namespace troupe
