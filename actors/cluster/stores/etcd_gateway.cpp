#include "actors/cluster/stores/etcd_gateway.hpp"

#include "actors/net/sockets.hpp"
#include "base/error.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

constexpr std::chrono::seconds etcd_patience{3};

Error etcd_away(std::string_view problem) {
  return {503, "cluster_manager_not_discovered_exception",
          fmt::format("etcd, which holds the cluster's state, cannot be used: {}", problem)};
}

HttpEndpoint etcd_endpoint(const std::string& url, const Settings& node_settings) {
  std::optional<HttpEndpoint> endpoint = HttpEndpoint::of_url(url);
  if (!endpoint || !endpoint->has_port || !endpoint->path_prefix.empty())
    throw illegal_argument("[{}] is not a URL of etcd, such as http://127.0.0.1:2379", url);
  if (!endpoint->tls && !is_loopback_host(endpoint->host))
    throw illegal_argument("etcd at [{}] is not on the loopback, so it needs https", url);
  if (endpoint->tls) endpoint->tls_context = mutual_tls_context(node_settings);
  endpoint->connect_timeout = endpoint->stall_timeout = etcd_patience;
  // One reply can hold all of the metadata.
  endpoint->most_reply_bytes = SIZE_MAX;
  return std::move(*endpoint);
}

/// None if nothing took the connection.
std::optional<Json> post_to_etcd(const HttpClient& server, std::string_view path, std::string_view body) {
  const std::string& authority = server.endpoint().authority;
  HttpReply reply;
  try {
    reply = server.send("POST", path, body);
  } catch (const NoReply& failure) {
    if (failure.why == NoReply::Why::unreachable) return std::nullopt;
    throw etcd_away(fmt::format("{} gave no answer: {}", authority, failure.problem));
  }
  if (reply.body.empty()) throw etcd_away(fmt::format("{} gave no answer", authority));
  if (reply.status != 200) throw etcd_away(reply.body);
  try {
    return Json::parse(reply.body);
  } catch (const Error&) {
    throw etcd_away("its answer was cut short");
  }
}

}  // namespace

EtcdGateway::EtcdGateway(const Settings& node_settings) {
  for (const std::string& url : list_setting(node_settings, "cluster.etcd"))
    servers_.emplace_back(etcd_endpoint(url, node_settings));
  if (servers_.empty()) throw illegal_argument("[cluster.etcd] names no URL");
}

Json EtcdGateway::post(std::string_view path, const Json& body) {
  const std::string content = body.dump();
  const std::size_t first = preferred_;
  for (std::size_t tried = first; tried < first + servers_.size(); ++tried) {
    try {
      std::optional<Json> answer = post_to_etcd(servers_[tried % servers_.size()], path, content);
      if (!answer) continue;
      preferred_ = tried;
      return std::move(*answer);
    } catch (const Error&) {
      preferred_ = tried + 1;
      throw;
    }
  }
  throw etcd_away("no URL of [cluster.etcd] takes a connection");
}

}  // namespace troupe
