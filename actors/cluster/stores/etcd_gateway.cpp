#include "actors/cluster/stores/etcd_gateway.hpp"

#include <absl/strings/escaping.h>

#include <algorithm>

#include "actors/net/sockets.hpp"
#include "base/error.hpp"
#include "index/metadata/setting_registry.hpp"

namespace troupe {
namespace {

using EtcdClock = std::chrono::steady_clock;

/// How long a member may be silent. One of several first gets far less than a lease lasts.
constexpr std::chrono::milliseconds least_etcd_patience{500};
constexpr std::chrono::milliseconds most_etcd_patience{3000};
/// No attempt starts after this.
constexpr std::chrono::seconds last_etcd_attempt{5};
constexpr std::chrono::seconds longest_etcd_transfer{30};

Error etcd_away(std::string_view problem) {
  return etcd_unusable("etcd, which holds the cluster's state, cannot be used: {}", problem);
}

HttpEndpoint etcd_endpoint(const std::string& url, const Settings& node_settings) {
  std::optional<HttpEndpoint> endpoint = HttpEndpoint::of_url(url);
  if (!endpoint || !endpoint->has_port || !endpoint->path_prefix.empty())
    throw illegal_argument("[{}] is not a URL of etcd, such as http://127.0.0.1:2379", url);
  if (!endpoint->tls && !is_loopback_host(endpoint->host))
    throw illegal_argument("etcd at [{}] is not on the loopback, so it needs https", url);
  if (endpoint->tls) endpoint->tls_context = mutual_tls_context(node_settings);
  endpoint->call_timeout = longest_etcd_transfer;
  // One reply can hold much of the metadata.
  endpoint->most_reply_bytes = SIZE_MAX;
  return std::move(*endpoint);
}

/// The messages of a stream, which a renewal of a lease is too, have a wrapper. None if it is no answer.
std::optional<Json> etcd_answer(std::string_view text) {
  try {
    Json answer = Json::parse(text);
    if (Json* result = answer.find("result")) return std::move(*result);
    if (answer.is_object() && answer.find("error") == nullptr) return answer;
  } catch (const Error&) {
    // It was cut short.
  }
  return std::nullopt;
}

}  // namespace

EtcdGateway::EtcdGateway(const Settings& node_settings) {
  for (const std::string& url : list_setting(node_settings, "cluster.etcd"))
    servers_.emplace_back(etcd_endpoint(url, node_settings));
  if (servers_.empty()) throw illegal_argument("[cluster.etcd] names no URL");
}

Json EtcdGateway::post(std::string_view path, const Json& body) {
  const std::string content = body.dump();
  const EtcdClock::time_point start = EtcdClock::now();
  std::chrono::milliseconds patience = servers_.size() == 1 ? most_etcd_patience : least_etcd_patience;
  std::size_t hopeless = 0;
  for (std::size_t turn = turn_, tried = 1;; ++turn, ++tried) {
    const EtcdClock::time_point due = EtcdClock::now() + patience;
    std::string problem;
    if (std::optional<Json> answer = ask(servers_[turn % servers_.size()], path, content, patience, problem)) {
      if (const Json* header = answer->find("header")) last_revision_ = etcd_number(*header, "revision");
      return std::move(*answer);
    }
    // Of the calls that meet one failure, only the first moves the others on.
    std::size_t failed = turn;
    turn_.compare_exchange_strong(failed, turn + 1);
    // If all are silent, etcd may only be slow, or be electing a leader.
    const bool needed_more_time = EtcdClock::now() >= due && patience < most_etcd_patience;
    hopeless = needed_more_time ? 0 : hopeless + 1;
    if (hopeless == servers_.size() || EtcdClock::now() - start > last_etcd_attempt) {
      away_ = true;
      throw etcd_away(problem);
    }
    if (tried >= servers_.size()) patience = std::min(2 * patience, most_etcd_patience);
  }
}

std::optional<Json> EtcdGateway::ask(const HttpClient& server, std::string_view path, std::string_view body,
                                     std::chrono::milliseconds patience, std::string& problem) {
  HttpReply reply;
  try {
    reply = server.send("POST", path, body, patience);
  } catch (const NoReply& failure) {
    problem = fmt::format("{} gave no answer: {}", server.endpoint().authority, failure.problem);
    return std::nullopt;
  }
  const bool refused = reply.status >= 400 && reply.status < 500;
  std::optional<Json> answer = reply.status == 200 ? etcd_answer(reply.body) : std::nullopt;
  if (answer || refused) away_ = false;
  if (refused) throw etcd_away(reply.body);
  if (!answer) problem = fmt::format("{} answered {}", server.endpoint().authority, reply.body);
  return answer;
}

void EtcdGateway::stream(std::string_view path, const Json& body, const std::function<bool(Json*)>& take) {
  const std::size_t turn = turn_;
  std::string line;
  servers_[turn % servers_.size()].follow("POST", path, body.dump(), [&](std::string_view bytes) {
    if (bytes.empty()) return turn_ == turn && take(nullptr);
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos; bytes.remove_prefix(end + 1)) {
      std::optional<Json> message = etcd_answer(line.append(bytes.substr(0, end)));
      if (!message || !take(&*message)) return false;
      line.clear();
    }
    line.append(bytes);
    return true;
  });
}

Json etcd_key(const std::string& key, std::initializer_list<JsonMember> more) {
  Json json = Json::object(more);
  json["key"] = absl::Base64Escape(key);
  return json;
}

Json etcd_prefix(std::string prefix, std::initializer_list<JsonMember> more) {
  Json range = etcd_key(prefix, more);
  ++prefix.back();
  range["range_end"] = absl::Base64Escape(prefix);
  return range;
}

Json etcd_pair(const std::string& key, const std::string& value) {
  return etcd_key(key, {{"value", absl::Base64Escape(value)}});
}

std::string etcd_bytes(const Json& object, std::string_view name) {
  std::string bytes;
  const Json* text = object.find(name);
  if (text != nullptr && !absl::Base64Unescape(text->string(), &bytes)) throw etcd_away("its answer is not Base64");
  return bytes;
}

std::int64_t etcd_number(const Json& object, std::string_view name) {
  const Json* number = object.find(name);
  return number != nullptr ? number->as_long() : 0;
}

const Json::Array& etcd_list(const Json& object, std::string_view name) {
  static const Json::Array none;
  const Json* list = object.find(name);
  return list != nullptr ? list->items() : none;
}

}  // namespace troupe
