#include "http/server/rest_api.hpp"

#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include "base/json_pretty.hpp"
#include "http/server/compression.hpp"
#include "http/server/filter_path.hpp"
#include "http/server/origin_guard.hpp"

namespace troupe {
namespace {

/// A smaller response fits one packet anyway.
constexpr std::size_t least_compressed_bytes = 1024;

/// OpenSearch's shape for a request that reached no handler.
Response plain_error(int status, const std::string& reason) {
  return Response::json(Json::object({{"error", reason}, {"status", status}}), status);
}

bool has_json_body(const Response& response) {
  return !response.body.empty() && response.content_type.starts_with("application/json");
}

/// For clients that cannot send a body with GET.
void take_source_param(const NamedValues& params, RawRequest& raw) {
  const auto value_of = [&](std::string_view name) {
    return std::ranges::find(params, name, &NamedValues::value_type::first);
  };
  const auto source = value_of("source");
  if (source == params.end()) return;
  const auto type = value_of("source_content_type");
  if (type == params.end()) throw illegal_argument("source and source_content_type parameters are required");
  if (!is_json_media_type(type->second))
    throw illegal_argument("Unknown value for source_content_type [{}]", type->second);
  raw.body = source->second;
}

}  // namespace

Response RestApi::respond(RawRequest raw) const {
  const auto start = std::chrono::steady_clock::now();
  std::string opaque_id(raw.header("x-opaque-id"));
  const bool compress = options_.compression && accepts_gzip(raw.header("accept-encoding"));
  Presentation presentation;
  Response response;
  try {
    response = dispatch(std::move(raw), presentation);
  } catch (const std::exception&) {
    const Error error = Error::current();
    if (error.status == 500) spdlog::warn("a request failed with {}: {}", error.type, Json(error.reason).dump());
    response = Response::error(error, presentation.error_trace);
  }
  if (presentation.pretty && has_json_body(response)) response.body = pretty_json(response.body);
  if (compress && response.body.size() >= least_compressed_bytes) {
    response.body = gzip(response.body);
    response.headers.emplace_back("content-encoding", "gzip");
  }
  if (response.status == 401)
    response.headers.emplace_back("WWW-Authenticate", R"(Basic realm="Troupe", charset="UTF-8")");
  stats_.note_response(response.status, std::chrono::steady_clock::now() - start);
  if (!opaque_id.empty()) response.headers.emplace_back("X-Opaque-Id", std::move(opaque_id));
  return response;
}

Response RestApi::dispatch(RawRequest raw, Presentation& presentation) const {
  if (!users_) refuse_foreign_host(raw, options_.allowed_hosts);
  refuse_foreign_origin(raw);
  std::optional<Caller> caller;
  if (users_) caller = users_->identify(raw.header("authorization"));
  if (const std::string_view type = raw.header("content-type"); !raw.body.empty() && !is_json_media_type(type)) {
    return plain_error(406, fmt::format("Content-Type header [{}] is not supported", type));
  }
  Url url(raw.target);
  const Router::Endpoint* endpoint = router_.find(raw.method, url.parts);
  if (endpoint == nullptr) return no_endpoint(raw, url);
  if (caller) admit_caller(std::move(*caller), endpoint->needs);
  NamedValues params = endpoint->bind(url);
  const bool is_table = url.path.starts_with("/_cat");

  MemoryCharge memory(stats_.body_memory, "<http_request>");
  decode_body(raw, memory);
  if (raw.body.empty()) take_source_param(params, raw);
  Request request(services_, std::move(raw), std::move(params));
  presentation = {.pretty = request.flag("pretty", false), .error_trace = request.flag("error_trace", false)};
  const std::string_view format = request.text("format");
  if (!format.empty() && format != "json" && !(is_table && (format == "txt" || format == "text"))) {
    throw illegal_argument("format [{}] is not supported", format);
  }

  Response response = endpoint->handler(request);
  if (!request.text("filter_path").empty() && has_json_body(response)) {
    response.body = filter_paths(response.body, request.list("filter_path"));
  }
  return response;
}

Response RestApi::no_endpoint(const RawRequest& raw, const Url& url) const {
  const std::vector<std::string> methods = router_.methods_of(url.parts);
  if (methods.empty()) {
    return plain_error(400, fmt::format("no handler found for uri [{}] and method [{}]{}", raw.target, raw.method,
                                        router_.lacks(url.parts) ? ": this endpoint is not supported" : ""));
  }
  Response response =
      raw.method == "OPTIONS"
          ? Response::text("")
          : plain_error(405, fmt::format("Incorrect HTTP method for uri [{}] and method [{}], allowed: [{}]",
                                         raw.target, raw.method, absl::StrJoin(methods, ", ")));
  response.headers.emplace_back("Allow", absl::StrJoin(methods, ","));
  return response;
}

void RestApi::decode_body(RawRequest& raw, MemoryCharge& memory) const {
  const std::string_view encoding = raw.header("content-encoding");
  if (raw.body.empty() || encoding.empty() || encoding == "identity") return;
  if (encoding != "gzip" && encoding != "x-gzip" && encoding != "deflate") {
    throw Error(415, "illegal_argument_exception", fmt::format("Content-Encoding [{}] is not supported", encoding));
  }
  raw.body = inflate_body(raw.body, options_.max_body_bytes, memory);
}

}  // namespace troupe
