#include "http/server/origin_guard.hpp"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "actors/net/sockets.hpp"

namespace troupe {
namespace {

inline constexpr ErrorKind forbidden{403, "security_exception"};

std::string lower_case(std::string_view text) { return absl::AsciiStrToLower({text.data(), text.size()}); }

/// A Host header without its port.
std::string host_name(std::string_view host) {
  const std::size_t colon = host.rfind(':');
  return lower_case(host.ends_with(']') ? host : host.substr(0, colon));
}

}  // namespace

void refuse_foreign_host(const RawRequest& request, const std::vector<std::string>& allowed_hosts) {
  const std::string_view host = request.header("host");
  const std::string name = host_name(host);
  const auto is_name = [&](const std::string& allowed) { return lower_case(allowed) == name; };
  if (!host.empty() && !is_loopback_host(name) && std::ranges::none_of(allowed_hosts, is_name)) {
    throw forbidden("the Host header [{}] is not the loopback; to serve that name, list it in [http.allowed_hosts]",
                    host);
  }
}

void refuse_foreign_origin(const RawRequest& request) {
  const std::string_view host = request.header("host");
  if (const std::string_view origin = request.header("origin"); !origin.empty()) {
    const std::size_t scheme_end = origin.find("://");
    if (scheme_end == std::string_view::npos || lower_case(origin.substr(scheme_end + 3)) != lower_case(host)) {
      throw forbidden("requests from the origin [{}] are not allowed", origin);
    }
  }
  // A GET that an image or a link causes has no Origin.
  if (const std::string_view site = request.header("sec-fetch-site"); site == "cross-site" || site == "same-site") {
    throw forbidden("requests that a page of another origin causes are not allowed");
  }
}

bool is_json_media_type(std::string_view content_type) {
  if (content_type == "application/json") return true;
  std::string type = lower_case(content_type.substr(0, content_type.find(';')));
  absl::StripAsciiWhitespace(&type);
  if (type == "application/json" || type == "application/x-ndjson") return true;
  return type.starts_with("application/vnd.") && (type.ends_with("+json") || type.ends_with("+x-ndjson"));
}

}  // namespace troupe
