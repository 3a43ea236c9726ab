#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "actors/net/http_client.hpp"
#include "base/json.hpp"
#include "base/settings.hpp"

namespace troupe {

/// What a request gets that needs etcd while it cannot be used.
inline constexpr ErrorKind etcd_unusable{503, "cluster_manager_not_discovered_exception"};

/// etcd's JSON gateway, on whichever of its members answers. Its calls wait as those of `HttpClient` do. Thread-safe.
class EtcdGateway {
 public:
  /// Reads `cluster.etcd`, and for https the node's certificate. Throws a 400 for plain HTTP beyond the loopback.
  explicit EtcdGateway(const Settings& node_settings);

  /// A member that fails, or is silent for a moment, is passed over for the next. So a request may be carried out more
  /// than once, and late: it must be harmless then. Throws a 503 if etcd refuses it, or if no member has answered
  /// within a few seconds, in which case it may yet take effect.
  Json post(std::string_view path, const Json& body);

  /// Hands each message of a stream to `take`, and null whenever there has been none for a moment. Returns when `take`
  /// says false, when the stream ends, or when another call finds that its member fails.
  void stream(std::string_view path, const Json& body, const std::function<bool(Json* message)>& take);

  /// Whether the last `post` got no answer.
  bool is_away() const { return away_; }
  /// Of all of etcd, as the last answer gave it.
  std::int64_t last_revision() const { return last_revision_; }

 private:
  /// Gives none, and the `problem`, if another member may do better.
  std::optional<Json> ask(const HttpClient& server, std::string_view path, std::string_view body,
                          std::chrono::milliseconds patience, std::string& problem);

  std::deque<HttpClient> servers_;
  /// Counts the failures of the member in use, each of which makes the next one that member.
  std::atomic<std::size_t> turn_ = 0;
  std::atomic<bool> away_ = false;
  std::atomic<std::int64_t> last_revision_ = 0;
};

// The gateway's spelling: bytes are Base64, 64-bit numbers are strings, and whatever is empty or zero is left out.

/// The members of `more` are added.
Json etcd_key(const std::string& key, std::initializer_list<JsonMember> more = {});
/// All keys that start with `prefix`.
Json etcd_prefix(std::string prefix, std::initializer_list<JsonMember> more = {});
Json etcd_pair(const std::string& key, const std::string& value);
std::string etcd_bytes(const Json& object, std::string_view name);
std::int64_t etcd_number(const Json& object, std::string_view name);
const Json::Array& etcd_list(const Json& object, std::string_view name);

}  // namespace troupe
