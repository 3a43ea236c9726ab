#pragma once

#include <chrono>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "actors/node/node.hpp"
#include "http/server/http_options.hpp"
#include "http/server/request.hpp"

namespace troupe {

/// Serves the REST API at `network.host`, on the node's event loops. Its methods block: they are not for a loop thread.
class HttpServer {
 public:
  /// Throws if it cannot listen. `lacking` are the paths that are refused as not supported. `node` must outlive the
  /// server.
  HttpServer(const Node& node, const HttpOptions& options, const Routes& routes,
             std::span<const std::string_view> lacking);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  /// Closes the connections, and waits for the requests that still run.
  ~HttpServer();

  /// Such as "127.0.0.1:9200".
  std::string address() const;
  /// Takes no more requests, cancels searches, and waits at most this long for all to be answered.
  void drain(std::chrono::nanoseconds patience);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace troupe
