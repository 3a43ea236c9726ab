#include "http/server/http_options.hpp"

#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/ip/address.hpp>

#include "actors/cluster/state/cluster_settings.hpp"
#include "actors/net/sockets.hpp"
#include "base/error.hpp"

namespace troupe {

HttpOptions::HttpOptions(const Settings& node_settings) {
  const Settings settings = cluster_settings().with_defaults(node_settings);
  max_body_bytes = memory_setting(settings, "http.max_content_length");
  max_header_bytes = memory_setting(settings, "http.max_header_size");
  max_connections = settings.integer("http.max_connections", 0);
  max_running_requests = settings.integer("http.max_concurrent_requests", 0);
  body_memory_bytes = memory_setting(settings, "network.breaker.inflight_requests.limit");
  stall_timeout = settings.duration("http.stall_timeout", {});
  idle_timeout = settings.duration("http.idle_timeout", {});
  compression = settings.flag("http.compression", true);
  allowed_hosts = list_setting(settings, "http.allowed_hosts");

  host = settings.text("network.host").value_or("");
  port = settings.integer("http.port", 0);
  certificate_file = settings.text("http.tls.certificate").value_or("");
  key_file = settings.text("http.tls.key").value_or("");
  users_file = settings.text("security.users_file").value_or("");
  behind_tls_proxy = settings.flag("http.tls.ended_by_proxy", false);
  boost::system::error_code malformed;
  boost::asio::ip::make_address(host, malformed);
  if (malformed) throw illegal_argument("[network.host] must be an IP address, such as 0.0.0.0, but is [{}]", host);
  if (certificate_file.empty() != key_file.empty())
    throw illegal_argument("[http.tls.certificate] and [http.tls.key] go together");
  if (behind_tls_proxy && users_file.empty()) {
    throw illegal_argument(
        "[http.tls.ended_by_proxy] needs [security.users_file]: whoever reaches the proxy would have the data");
  }
  if (!is_loopback_host(host) && (users_file.empty() || (key_file.empty() && !behind_tls_proxy))) {
    throw illegal_argument(
        "listening on {} opens the data to the network, which needs users and TLS:\n"
        "  troupe user add admin --admin '*'\n"
        "  troupe certs HOST\n"
        "  troupe serve --host {} --users users.json --tls-certificate certs/HOST.pem --tls-key certs/HOST.key\n"
        "If a proxy ends TLS, and nothing else can reach this address, give --set http.tls.ended_by_proxy=true instead "
        "of a certificate.",
        host, host);
  }
}

}  // namespace troupe
