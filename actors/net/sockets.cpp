#include "actors/net/sockets.hpp"

#include <netdb.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <utility>
// Asio 1.74 needs <utility> first.
#include <boost/asio/ip/address.hpp>

#include "base/error.hpp"

namespace troupe {

bool is_loopback_host(std::string_view host) {
  // Each request to a node without users asks, mostly for one of these.
  if (host == "127.0.0.1" || host == "localhost") return true;
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  boost::system::error_code malformed;
  const auto address =
      boost::asio::ip::make_address(std::string(bracketed ? host.substr(1, host.size() - 2) : host), malformed);
  return !malformed && address.is_loopback() && (address.is_v6() || !bracketed);
}

int connect_patiently(const std::string& host, const std::string& port, int patience_seconds) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), port.c_str(), &hints, &found) != 0) return -1;
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> addresses(found, freeaddrinfo);
  const timeval patience{.tv_sec = patience_seconds};
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    const int socket = ::socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    // On Linux the limit on sending holds for connecting too.
    for (const int option : {SO_SNDTIMEO, SO_RCVTIMEO})
      setsockopt(socket, SOL_SOCKET, option, &patience, sizeof patience);
    if (::connect(socket, address->ai_addr, address->ai_addrlen) == 0) return socket;
    ::close(socket);
  }
  return -1;
}

std::shared_ptr<SSL_CTX> mutual_tls_context(const Settings& node_settings) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_method()), SSL_CTX_free);
  const auto load = [&](const char* setting, const char* content, auto use) {
    const std::string path = node_settings.text(setting).value_or("");
    if (use(context.get(), path.c_str()) != 1)
      throw illegal_argument("[{}] must name a PEM file with {}, and is [{}]", setting, content, path);
  };
  load("transport.tls.ca", "the cluster's CA", SSL_CTX_load_verify_file);
  load("transport.tls.certificate", "the node's certificate", SSL_CTX_use_certificate_chain_file);
  load("transport.tls.key", "the key of the node's certificate",
       [](SSL_CTX* into, const char* path) { return SSL_CTX_use_PrivateKey_file(into, path, SSL_FILETYPE_PEM); });
  SSL_CTX_set_verify(context.get(), SSL_VERIFY_PEER | SSL_VERIFY_FAIL_IF_NO_PEER_CERT, nullptr);
  SSL_CTX_set_min_proto_version(context.get(), TLS1_2_VERSION);
  SSL_CTX_set_num_tickets(context.get(), 0);
  return context;
}

std::shared_ptr<SSL_CTX> trusting_tls_context(const std::string& ca_file) {
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  ERR_clear_error();
  if (SSL_CTX_load_verify_file(context.get(), ca_file.c_str()) == 1) return context;
  const unsigned long error = ERR_get_error();
  throw illegal_argument("cannot read certificates from [{}]: {}", ca_file,
                         ERR_SYSTEM_ERROR(error) ? std::strerror(ERR_GET_REASON(error)) : "it is no PEM file of them");
}

std::shared_ptr<SSL_CTX> system_tls_context() {
  static const std::shared_ptr<SSL_CTX> shared = [] {
    std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
    SSL_CTX_set_default_verify_paths(context.get());
    return context;
  }();
  return shared;
}

}  // namespace troupe
