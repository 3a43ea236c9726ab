#pragma once

// What the connections to other servers and nodes have in common.

#include <memory>
#include <string>
#include <string_view>

#include "base/settings.hpp"

struct ssl_ctx_st;

namespace troupe {

/// Whether a name or an address is this machine's own. One of IPv6 may be in brackets. No name is looked up.
bool is_loopback_host(std::string_view host);

/// A blocking socket, on which connecting and each later call give up after `patience_seconds`; or -1.
int connect_patiently(const std::string& host, const std::string& port, int patience_seconds);

/// For either end of a connection: shows the node's certificate, and demands one that the cluster's CA has signed.
/// Throws a 400 that names the setting whose file cannot be used.
std::shared_ptr<ssl_ctx_st> mutual_tls_context(const Settings& node_settings);
/// For a client: trusts the authorities in a PEM file. Throws a 400 if that cannot be used.
std::shared_ptr<ssl_ctx_st> trusting_tls_context(const std::string& ca_file);
/// For a client: trusts the system's authorities, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`. They are read once.
std::shared_ptr<ssl_ctx_st> system_tls_context();

}  // namespace troupe
