#pragma once

#include <atomic>
#include <deque>
#include <string_view>

#include "actors/net/http_client.hpp"
#include "base/json.hpp"
#include "base/settings.hpp"

namespace troupe {

/// etcd's JSON gateway. Its calls wait as those of `HttpClient` do, for at most a few seconds. Thread-safe.
class EtcdGateway {
 public:
  /// Reads `cluster.etcd`, and for https the node's certificate. Throws a 400 for plain HTTP beyond the loopback.
  explicit EtcdGateway(const Settings& node_settings);

  /// Throws a 503 if there is no answer, in which case the request may have taken effect; the next call then tries the
  /// next URL. Only a URL that took no connection is passed over at once, so a request is never sent twice.
  Json post(std::string_view path, const Json& body);

 private:
  std::deque<HttpClient> servers_;
  std::atomic<std::size_t> preferred_ = 0;
};

}  // namespace troupe
