#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/cluster/cluster_view.hpp"
#include "actors/cluster/state/index_resolver.hpp"
#include "actors/node/services.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/json_writer.hpp"

namespace troupe {

/// The version of OpenSearch whose API this is.
inline constexpr std::string_view api_version = "3.5.0";

/// That of the Lucene in it. Clients require one, though Troupe has none.
inline constexpr std::string_view api_lucene_version = "10.3.2";

/// The one endpoint that needs no password.
inline constexpr std::string_view readiness_path = "/_ready";

/// Names and values, in order.
using NamedValues = std::vector<std::pair<std::string, std::string>>;

/// A request as it came off the wire.
struct RawRequest {
  /// In any case of `name`. Empty if it was not sent.
  std::string_view header(std::string_view name) const;

  std::string method;
  /// The path and the query string, still encoded.
  std::string target;
  /// Names are in lower case.
  NamedValues headers;
  std::string body;
};

/// An HTTP request, as its handler sees it.
class Request {
 public:
  Request(const Services& services, RawRequest raw, NamedValues params)
      : services_(services), raw_(std::move(raw)), params_(std::move(params)) {}

  const Services& services() const { return services_; }
  const ClusterView& cluster() const { return services_.cluster; }
  /// The newest that this node has.
  ClusterStatePtr state() const { return services_.cluster.state(); }
  /// "GET", "POST" and so on.
  std::string_view method() const { return raw_.method; }
  std::string_view header(std::string_view name) const { return raw_.header(name); }
  std::string opaque_id() const { return std::string(header("x-opaque-id")); }
  /// Decompressed; or else the `source` parameter.
  const std::string& body() const { return raw_.body; }
  /// Null if there is no body.
  Json json() const;
  /// Throws unless the body is an object.
  Json require_json() const;

  /// A parameter of the query string, or a `{part}` of the route, decoded.
  [[nodiscard]] std::optional<std::string> param(std::string_view name) const;
  /// The same, or empty.
  std::string_view text(std::string_view name) const;
  /// The same, split at commas.
  std::vector<std::string> list(std::string_view name) const;
  /// A parameter without a value is true.
  [[nodiscard]] bool flag(std::string_view name, bool otherwise) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::string_view name) const;
  [[nodiscard]] std::optional<std::chrono::nanoseconds> duration(std::string_view name) const;
  /// Throws unless the parameter is one of `choices`, of which the first is the default.
  std::string_view one_of(std::string_view name, std::initializer_list<std::string_view> choices) const;
  IndicesOptions indices_options(IndicesOptions defaults = {}) const;

  /// For the body of a 200 that may be large, which it then streams: the job waits in it for the client, and an error
  /// after that cuts the connection. Pass it to `Response::json` at the end.
  JsonWriter writer(std::size_t streamed_from = JsonWriter::piece_bytes) const {
    return body_sink_ != nullptr ? JsonWriter(*body_sink_, streamed_from) : JsonWriter();
  }
  void stream_to(const JsonWriter::Sink& sink) { body_sink_ = &sink; }

 private:
  const std::string* find(std::string_view name) const;

  const Services& services_;
  RawRequest raw_;
  NamedValues params_;
  const JsonWriter::Sink* body_sink_ = nullptr;
};

/// The parameters that `Request::indices_options` reads, for `Route::params`.
inline const std::string indices_params = "ignore_unavailable,allow_no_indices,expand_wildcards,~ignore_throttled,";
/// The parameters that bound the wait for metadata in OpenSearch, for `Route::params`.
inline const std::string metadata_params = "~timeout,~master_timeout,~cluster_manager_timeout,";

struct Response {
  static Response json(const Json& body, int status = 200);
  static Response json(JsonWriter& body, int status = 200);
  static Response text(std::string body, int status = 200);
  /// `{"acknowledged": true}`
  static Response acknowledged();
  /// `trace` is the request's `error_trace`.
  static Response error(const Error& error, bool trace = false);

  int status = 200;
  /// For HEAD only its length is sent. `pretty` and `filter_path` apply to it later, if it is JSON.
  std::string body;
  std::string_view content_type = "application/json; charset=UTF-8";
  /// Such as Location. Control characters in a value become spaces.
  NamedValues headers;
};

/// Writes `"error": {...}, "status": N` into the object that is open. `trace` is the request's `error_trace`.
void write_error_members(const Error& error, JsonWriter& out, bool trace = false);
/// The error and its causes, a line each: what `error_trace` shows as `stack_trace`.
std::string error_trace(const Error& error);

/// An endpoint. Its handler runs as a job, and throws an `Error` to refuse. If the client hangs up, the job is
/// cancelled. That stops a handler that only reads `soon`, and any other only within a `this_job::Cancellable`.
struct Route {
  /// Such as "GET,POST". HEAD is served only where it is listed.
  std::string_view methods;
  /// Such as "/{index}/_search". A literal part wins over a `{part}`.
  std::vector<std::string_view> paths;
  /// The query parameters that it takes, with commas between. Any other gets a 400 before the handler runs, but for
  /// those that all endpoints take, such as `pretty`. The handler reads each, unless `~` stands before its name: then
  /// it is one of the `inert_options`, which the router checks and drops.
  std::string params;
  std::function<Response(Request&)> handler;
};

using Routes = std::vector<Route>;

}  // namespace troupe
