#pragma once

#include <chrono>
#include <string>

#include "base/json.hpp"
#include "base/settings.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// A server that a `_reindex` reads from, or that a subcommand talks to.
struct RemoteHost {
  /// Reads `source.remote`. Throws unless `reindex.remote.allowlist`, among the node's settings, has the host.
  static RemoteHost parse(const Json& json, const Settings& node_settings);

  bool tls = false;
  /// The authorities to trust; if empty, the system's.
  std::string ca_file;
  /// A name or an address, without brackets.
  std::string host;
  std::string port;
  /// "host:port", as the allowlist has it.
  std::string authority;
  /// What precedes every path; empty, or with a slash at its start only.
  std::string path_prefix;
  /// The user's own, and the credentials. They hold no control character.
  NamedValues headers;
  std::chrono::nanoseconds connect_timeout = std::chrono::seconds(30);
  std::chrono::nanoseconds socket_timeout = std::chrono::seconds(30);
};

}  // namespace troupe
