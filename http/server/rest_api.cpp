#include "http/server/rest_api.hpp"

#include <absl/strings/ascii.h>
#include <absl/strings/str_join.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <optional>

#include "actors/runtime/job.hpp"
#include "base/glob.hpp"
#include "http/server/compression.hpp"
#include "http/server/origin_guard.hpp"

namespace troupe {
namespace {

/// Clients read a body faster if it declares its length, or else comes in few chunks.
std::size_t chunk_bytes_in(const MemoryBudget& budget) {
  return std::clamp(budget.limit() / 8, JsonWriter::piece_bytes, 16 * JsonWriter::piece_bytes);
}

/// OpenSearch's shape for a request that reached no handler.
Response plain_error(int status, const std::string& reason) {
  return Response::json(Json::object({{"error", reason}, {"status", status}}), status);
}

/// With a parameter or a body, it could make the node work for a stranger.
bool is_readiness_probe(const RawRequest& raw) {
  return raw.target == readiness_path && raw.body.empty() && (raw.method == "GET" || raw.method == "HEAD");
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

Response RestApi::respond(RawRequest raw, const Outlet& outlet) const {
  const auto start = std::chrono::steady_clock::now();
  Presentation presentation{.gzip = options_.compression && accepts_gzip(raw.header("accept-encoding")),
                            .opaque_id = std::string(raw.header("x-opaque-id")),
                            .chunk_bytes = chunk_bytes_in(this_job::runtime().request_memory())};
  bool has_begun = false;
  Outlet watched;
  if (outlet && raw.method != "HEAD") {
    watched = [&outlet, &has_begun](const Response& head, std::string_view piece) {
      has_begun = true;
      outlet(head, piece);
    };
  }
  Response response;
  std::optional<Error> error;
  Router::Pool pool = Router::Pool::none;
  try {
    response = dispatch(std::move(raw), presentation, watched, pool);
  } catch (const std::exception&) {
    error = Error::current();
  }
  if (error && error->status == 500 && !has_begun)
    spdlog::warn("a request failed with {}: {}", error->type, Json(error->reason).dump());
  stats_.note_response(error ? error->status : response.status, std::chrono::steady_clock::now() - start);
  if ((error ? error->status : response.status) == 429) note_rejection(pool);
  if (!error) return response;
  if (has_begun) throw std::move(*error);
  const Refusable not_twice(false);
  return ResponsePipe(presentation, {}, watched).finish(Response::error(*error, presentation.error_trace));
}

void RestApi::note_rejection(const RawRequest& raw) const {
  const std::vector<std::string> parts = split_list(std::string_view(raw.target).substr(0, raw.target.find('?')), '/');
  if (const Router::Endpoint* endpoint = router_.find(raw.method, parts)) note_rejection(endpoint->pool);
}

void RestApi::note_rejection(Router::Pool pool) const {
  if (pool == Router::Pool::search) ++stats_.rejected_searches;
  if (pool == Router::Pool::write) ++stats_.rejected_writes;
}

Response RestApi::dispatch(RawRequest raw, Presentation& presentation, const Outlet& outlet, Router::Pool& pool) const {
  const auto plainly = [&](Response response) {
    return ResponsePipe(presentation, {}, outlet).finish(std::move(response));
  };
  if (!users_) refuse_foreign_host(raw, options_.allowed_hosts);
  refuse_foreign_origin(raw);
  std::optional<Caller> caller;
  if (users_ && !is_readiness_probe(raw)) caller = users_->identify(raw.header("authorization"));
  if (const std::string_view type = raw.header("content-type"); !raw.body.empty() && !is_json_media_type(type)) {
    return plainly(plain_error(406, fmt::format("Content-Type header [{}] is not supported", type)));
  }
  Url url(raw.target);
  const Router::Endpoint* endpoint = router_.find(raw.method, url.parts);
  if (endpoint == nullptr) return plainly(no_endpoint(raw, url));
  if (caller) admit_caller(std::move(*caller), endpoint->needs);
  pool = endpoint->pool;
  std::optional<WorkCounter::Work> writing;
  if (pool == Router::Pool::write) writing.emplace(stats_.writes);
  NamedValues params = endpoint->bind(url);
  const bool is_table = url.path.starts_with("/_cat");

  std::optional<this_job::Cancellable> unless_it_writes;
  if (endpoint->only_reads) unless_it_writes.emplace(this_job::Cancellable::When::soon);
  decode_body(raw);
  if (raw.body.empty()) take_source_param(params, raw);
  for (auto& [name, value] : params) {
    if (name == "format") absl::AsciiStrToLower(&value);
  }
  Request request(services_, std::move(raw), std::move(params));
  presentation.pretty = request.flag("pretty", false);
  presentation.error_trace = request.flag("error_trace", false);
  const std::string_view format = request.text("format");
  if (!format.empty() && format != "json" && !(is_table && (format == "txt" || format == "text"))) {
    throw illegal_argument("format [{}] is not supported", format);
  }

  ResponsePipe pipe(presentation, request.list("filter_path"), outlet);
  request.stream_to(pipe.inlet());
  return pipe.finish(endpoint->handler(request));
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

void RestApi::decode_body(RawRequest& raw) const {
  const std::string_view encoding = raw.header("content-encoding");
  if (raw.body.empty() || encoding.empty() || encoding == "identity") return;
  if (encoding != "gzip" && encoding != "x-gzip" && encoding != "deflate") {
    throw Error(415, "illegal_argument_exception", fmt::format("Content-Encoding [{}] is not supported", encoding));
  }
  raw.body = inflate_body(raw.body, options_.max_body_bytes);
}

}  // namespace troupe
