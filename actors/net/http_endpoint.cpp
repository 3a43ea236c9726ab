#include "actors/net/http_endpoint.hpp"

#include <absl/strings/escaping.h>
#include <fmt/core.h>
#include <re2/re2.h>

namespace troupe {

std::optional<HttpEndpoint> HttpEndpoint::of_url(const std::string& url) {
  static const RE2 form(R"((https?)://(([\w.-]+|\[[0-9A-Fa-f:.]+\])(?::(\d{1,5}))?)((?:/[\w.~-]+)*)/?)");
  HttpEndpoint endpoint;
  std::string scheme;
  std::string port;
  if (!RE2::FullMatch(url, form, &scheme, &endpoint.authority, &endpoint.host, &port, &endpoint.path_prefix)) return {};
  endpoint.tls = scheme == "https";
  endpoint.has_port = !port.empty();
  if (endpoint.has_port && std::stoi(port) > 65535) return {};
  return endpoint;
}

void HttpEndpoint::log_in(std::string_view user, std::string_view password) {
  headers.emplace_back("Authorization", "Basic " + absl::Base64Escape(fmt::format("{}:{}", user, password)));
}

}  // namespace troupe
