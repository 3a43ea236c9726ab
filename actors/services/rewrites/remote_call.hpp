#pragma once

#include <string>
#include <string_view>

#include "actors/services/rewrites/remote_host.hpp"

namespace troupe {

struct RemoteResponse {
  int status = 0;
  std::string body;
};

/// One HTTP request with a JSON body, on a connection of its own. In a job it takes no thread while it waits; elsewhere
/// it blocks. It follows no redirect. With TLS, the server's certificate must be of a trusted authority and name the
/// host.
RemoteResponse call_remote(const RemoteHost& remote, std::string_view method, std::string_view target,
                           std::string_view body);

}  // namespace troupe
