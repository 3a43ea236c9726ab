#include <algorithm>

#include "http/server/request.hpp"

namespace troupe {
namespace {

const Error& root_cause_of(const Error& error) {
  // OpenSearch follows only its own exceptions, not those of the JDK or of its JSON parser.
  constexpr std::string_view foreign[] = {"illegal_argument_exception", "illegal_state_exception",
                                          "number_format_exception",    "json_parse_exception",
                                          "date_time_parse_exception",  "input_coercion_exception"};
  const auto is_foreign = [&](const Error& one) { return std::ranges::count(foreign, one.type) > 0; };
  const Error* root = &error;
  while (!root->cause.empty() && !is_foreign(*root) && !is_foreign(root->cause.front())) root = &root->cause.front();
  return *root;
}

void write_root_causes(const Error& error, JsonWriter& out, bool trace) {
  for (const Error* holder = &error;; holder = &holder->cause.front()) {
    for (const Error& root : holder->root_causes) {
      out.begin_object();
      root.write_members(out, false);
      if (trace) out.field("stack_trace", error_trace(root));
      out.end_object();
    }
    if (!holder->root_causes.empty()) return;
    if (holder->cause.empty()) break;
  }
  Error alone;
  alone.root_causes = {root_cause_of(error)};
  write_root_causes(alone, out, trace);
}

}  // namespace

Response Response::json(const Json& body, int status) { return {.status = status, .body = body.dump()}; }

Response Response::json(JsonWriter& body, int status) { return {.status = status, .body = body.take()}; }

Response Response::text(std::string body, int status) {
  return {.status = status, .body = std::move(body), .content_type = "text/plain; charset=UTF-8"};
}

Response Response::acknowledged() { return {.body = R"({"acknowledged":true})"}; }

Response Response::error(const Error& error, bool trace) {
  JsonWriter out;
  out.begin_object();
  write_error_members(error, out, trace);
  return json(out.end_object(), error.status);
}

std::string error_trace(const Error& error) {
  std::string trace = fmt::format("{}: {}\n", error.type, error.reason);
  if (!error.cause.empty()) trace += "Caused by: " + error_trace(error.cause.front());
  return trace;
}

void write_error_members(const Error& error, JsonWriter& out, bool trace) {
  out.begin_object("error").begin_array("root_cause");
  write_root_causes(error, out, trace);
  out.end_array();
  error.write_members(out);
  if (trace) out.field("stack_trace", error_trace(error));
  out.end_object().field("status", error.status);
}

}  // namespace troupe
