#include "actors/cluster/stores/etcd_gateway.hpp"

#include <openssl/ssl.h>
#include <re2/re2.h>

#include "actors/net/sockets.hpp"
#include "base/error.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

constexpr int etcd_patience_seconds = 3;

Error etcd_away(std::string_view problem) {
  return {503, "cluster_manager_not_discovered_exception",
          fmt::format("etcd, which holds the cluster's state, cannot be used: {}", problem)};
}

}  // namespace

EtcdGateway::EtcdGateway(const Settings& node_settings) {
  for (const std::string& url : list_setting(node_settings, "cluster.etcd")) {
    Endpoint& endpoint = endpoints_.emplace_back();
    if (!RE2::FullMatch(url, R"(https?://\[?([\w.:-]+?)\]?:(\d+)/?)", &endpoint.host, &endpoint.port)) {
      throw illegal_argument("[{}] is not a URL of etcd, such as http://127.0.0.1:2379", url);
    }
    endpoint.tls = url.starts_with("https");
    if (!endpoint.tls && !is_loopback_host(endpoint.host))
      throw illegal_argument("etcd at [{}] is not on the loopback, so it needs https", url);
    if (endpoint.tls && !tls_) tls_ = mutual_tls_context(node_settings);
  }
  if (endpoints_.empty()) throw illegal_argument("[cluster.etcd] names no URL");
}

std::string EtcdGateway::exchange(int socket, const Endpoint& endpoint, const std::string& request) const {
  BIO* top = BIO_new_socket(socket, BIO_CLOSE);
  if (endpoint.tls) {
    top = BIO_push(BIO_new_ssl(tls_.get(), 1), top);
    SSL* session = nullptr;
    BIO_get_ssl(top, &session);
    SSL_set1_host(session, endpoint.host.c_str());
  }
  const std::unique_ptr<BIO, decltype(&BIO_free_all)> stream(top, BIO_free_all);
  std::size_t size = 0;
  for (std::string_view rest = request; !rest.empty(); rest.remove_prefix(size)) {
    if (BIO_write_ex(top, rest.data(), rest.size(), &size) != 1) return {};
  }
  std::string response;
  for (char buffer[16 << 10]; BIO_read_ex(top, buffer, sizeof buffer, &size) == 1;) response.append(buffer, size);
  return response;
}

Json EtcdGateway::post(std::string_view path, const Json& body) {
  const std::string content = body.dump();
  const std::size_t first = preferred_;
  for (std::size_t tried = first; tried < first + endpoints_.size(); ++tried) {
    const Endpoint& endpoint = endpoints_[tried % endpoints_.size()];
    const int socket = connect_patiently(endpoint.host, endpoint.port, etcd_patience_seconds);
    if (socket < 0) continue;
    // With HTTP/1.0 the response is never chunked, and ends with the connection.
    const std::string response = exchange(socket, endpoint,
                                          fmt::format("POST {} HTTP/1.0\r\nHost: {}:{}\r\nContent-Length: {}\r\n\r\n{}",
                                                      path, endpoint.host, endpoint.port, content.size(), content));
    const std::size_t head_end = response.find("\r\n\r\n");
    const std::string answer = head_end == std::string::npos ? "" : response.substr(head_end + 4);
    preferred_ = tried + 1;
    if (answer.empty()) throw etcd_away(fmt::format("{}:{} gave no answer", endpoint.host, endpoint.port));
    if (response.compare(response.find(' ') + 1, 3, "200") != 0) throw etcd_away(answer);
    try {
      Json parsed = Json::parse(answer);
      preferred_ = tried;
      return parsed;
    } catch (const Error&) {
      throw etcd_away("its answer was cut short");
    }
  }
  throw etcd_away("no URL of [cluster.etcd] takes a connection");
}

}  // namespace troupe
