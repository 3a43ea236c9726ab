#pragma once

// What the connections to etcd and to other nodes have in common.

#include <memory>
#include <string>

#include "base/settings.hpp"

struct ssl_ctx_st;

namespace troupe {

/// Whether a name or an address is this machine's own.
bool is_loopback_host(const std::string& host);

/// A blocking socket, on which connecting and each later call give up after `patience_seconds`; or -1.
int connect_patiently(const std::string& host, const std::string& port, int patience_seconds);

/// For either end of a connection: shows the node's certificate, and demands one that the cluster's CA has signed.
/// Throws a 400 that names the setting whose file cannot be used.
std::shared_ptr<ssl_ctx_st> mutual_tls_context(const Settings& node_settings);

}  // namespace troupe
