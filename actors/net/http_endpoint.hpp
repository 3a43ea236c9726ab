#pragma once

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct ssl_ctx_st;

namespace troupe {

/// A server that an `HttpClient` calls, and on what terms.
struct HttpEndpoint {
  /// Reads `http[s]://HOST[:PORT][/PREFIX]`; none for anything else. It takes no user name, query or escape, so the
  /// host that the caller checks is the one that is called.
  static std::optional<HttpEndpoint> of_url(const std::string& url);

  /// Adds the header of basic authentication.
  void log_in(std::string_view user, std::string_view password);

  bool tls = false;
  /// A name, or an address; one of IPv6 is in brackets.
  std::string host;
  /// "host:port" as the URL has it, or only the host.
  std::string authority;
  bool has_port = false;
  /// What precedes every path; empty, or with a slash at its start only.
  std::string path_prefix;

  /// The authorities to trust, and the certificate to show if it has one. If null, the system's authorities.
  std::shared_ptr<ssl_ctx_st> tls_context;
  /// Names and values that go with every request. They must hold no control character.
  std::vector<std::pair<std::string, std::string>> headers;
  /// For looking the name up, connecting, and the handshake of TLS.
  std::chrono::nanoseconds connect_timeout = std::chrono::seconds(30);
  /// How long a call may go without a byte sent or received.
  std::chrono::nanoseconds stall_timeout = std::chrono::seconds(30);
  /// How long `HttpClient::send` may take in all; zero for no limit.
  std::chrono::milliseconds call_timeout{0};
  std::size_t most_reply_bytes = 100 << 20;
};

}  // namespace troupe
