#pragma once

#include <chrono>
#include <cstddef>
#include <string>
#include <vector>

#include "base/settings.hpp"

namespace troupe {

/// The node's settings for HTTP.
struct HttpOptions {
  /// `node_settings` have been validated one by one. Throws if together they would expose the node.
  explicit HttpOptions(const Settings& node_settings);

  /// An IP address.
  std::string host;
  /// 0 for any free one.
  std::uint16_t port;
  /// Paths; empty for plain HTTP, and for no users.
  std::string certificate_file;
  std::string key_file;
  std::string users_file;
  /// Whether the operator vouches that clients reach the node only through a proxy that ends TLS.
  bool behind_tls_proxy;

  /// Holds after decompression too.
  std::size_t max_body_bytes;
  /// The request line and all headers together.
  std::size_t max_header_bytes;
  std::size_t max_connections;
  std::size_t max_running_requests;
  /// For all bodies together.
  std::size_t body_memory_bytes;
  /// For a client that has begun to send a request, or has a response to read.
  std::chrono::nanoseconds stall_timeout;
  std::chrono::nanoseconds idle_timeout;
  bool compression;
  /// Names that a Host header may give, besides the loopback's.
  std::vector<std::string> allowed_hosts;
};

}  // namespace troupe
