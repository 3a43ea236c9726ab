#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <string>

#include "http/server/request.hpp"

namespace troupe {

/// Serves the REST API at `network.host`, on the node's event loops. Its methods block: they are not for a loop thread.
class HttpServer {
 public:
  /// Port 0 is any free one. Throws if it cannot listen. `node` must outlive the server.
  HttpServer(Node& node, std::uint16_t port, const Routes& routes);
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
