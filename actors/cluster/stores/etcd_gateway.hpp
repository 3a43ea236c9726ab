#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.hpp"
#include "base/settings.hpp"

struct ssl_ctx_st;

namespace troupe {

/// etcd's JSON gateway. Its calls block, for at most a few seconds. Thread-safe.
class EtcdGateway {
 public:
  /// Reads `cluster.etcd`, and for https the node's certificate. Throws a 400 for plain HTTP beyond the loopback.
  explicit EtcdGateway(const Settings& node_settings);

  /// Throws a 503 if there is no answer, in which case the request may have taken effect; the next call then tries the
  /// next URL. Only a URL that refused the connection is passed over at once.
  Json post(std::string_view path, const Json& body);

 private:
  struct Endpoint {
    std::string host;
    std::string port;
    bool tls = false;
  };

  std::string exchange(int socket, const Endpoint& endpoint, const std::string& request) const;

  std::vector<Endpoint> endpoints_;
  std::atomic<std::size_t> preferred_ = 0;
  std::shared_ptr<ssl_ctx_st> tls_;
};

}  // namespace troupe
