#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/net/http_endpoint.hpp"
#include "base/error.hpp"
#include "base/mutex.hpp"

namespace troupe {

struct HttpReply {
  int status = 0;
  std::string body;
};

inline constexpr ErrorKind connect_error{502, "connect_exception"};

/// The `connect_error` of a call that got no whole reply.
struct NoReply : Error {
  enum class Why {
    /// The name is unknown, or nothing took the connection in time. Nothing was sent.
    unreachable,
    /// The certificate is not of a trusted authority, or does not name the host. Nothing was sent.
    untrusted,
    /// The server took the connection, and then failed or stalled. The request may have taken effect.
    interrupted,
  };

  NoReply(Why why, std::string_view authority, std::string problem);

  Why why;
  /// Such as "Connection refused".
  std::string problem;
};

/// Calls one server over HTTP/1.1, and keeps its connections for later calls. It has no thread: the caller drives each
/// transfer. In a job a call takes no thread while it waits, and a cancel closes its connection; elsewhere it blocks.
///
/// A request is sent at most once, to that server only: no redirect is followed, and no proxy used. Thread-safe.
class HttpClient {
 public:
  explicit HttpClient(HttpEndpoint endpoint);
  HttpClient(const HttpClient&) = delete;
  HttpClient& operator=(const HttpClient&) = delete;
  ~HttpClient();

  const HttpEndpoint& endpoint() const { return endpoint_; }

  /// `method` is any but HEAD; `target` follows the endpoint's prefix as it is, so it must be escaped; `body` is JSON.
  /// Returns a reply of any status. Throws `NoReply`, or a 400 for a reply past the endpoint's limit.
  /// `patience` takes the place of its time-outs for connecting and for a stall.
  HttpReply send(std::string_view method, std::string_view target, std::string_view body = {},
                 std::optional<std::chrono::nanoseconds> patience = {}) const;

  /// Takes a reply's body piece by piece; a piece is empty after a tenth of a second without one. Returns whether to go
  /// on.
  using Listener = std::function<bool(std::string_view piece)>;
  /// For a reply of any status that need never end, on a connection of its own. Throws `NoReply` if that fails.
  void follow(std::string_view method, std::string_view target, std::string_view body, const Listener& listen) const;

 private:
  class Connection;

  std::unique_ptr<Connection> take_connection() const;

  HttpEndpoint endpoint_;
  mutable Mutex mutex_;
  /// The last was used last. There are no more than there have been calls at once.
  mutable std::vector<std::unique_ptr<Connection>> idle_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace troupe
