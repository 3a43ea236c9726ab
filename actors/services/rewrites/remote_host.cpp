#include "actors/services/rewrites/remote_host.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/glob.hpp"
#include "base/json_fields.hpp"
#include "base/units.hpp"

namespace troupe {
namespace {

bool is_allowed_remote(std::string_view authority, const Settings& node_settings) {
  const Json* allowlist = node_settings.find("reindex.remote.allowlist");
  for (const std::string& entry : allowlist != nullptr ? allowlist->as_strings() : std::vector<std::string>()) {
    for (std::string pattern : split_list(entry)) {
      std::erase(pattern, ' ');
      if (glob_match(pattern, authority)) return true;
    }
  }
  return false;
}

void read_remote_headers(const Json& headers, RemoteHost& remote) {
  static const RE2 name_form(R"([\w-]+)");
  static const RE2 own_names("(?i)host|connection|content-length|content-type|transfer-encoding|accept-encoding");
  static const RE2 value_form(R"([^\x00-\x1F\x7F]*)");
  for (const auto& [name, json] : headers.members()) {
    std::string value = json.as_string();
    if (!RE2::FullMatch(name, name_form) || RE2::FullMatch(name, own_names) || !RE2::FullMatch(value, value_form)) {
      throw illegal_argument("[remote] cannot send the header [{}], or its value", name);
    }
    remote.headers.emplace_back(name, std::move(value));
  }
}

}  // namespace

RemoteHost RemoteHost::parse(const Json& json, const Settings& node_settings) {
  JsonFields fields(json, "remote");
  std::optional<HttpEndpoint> endpoint = of_url(fields.require("host").as_string());
  if (!endpoint || !endpoint->has_port) {
    throw illegal_argument("[host] must be of the form [scheme]://[host]:[port](/[pathPrefix])?");
  }
  RemoteHost remote{std::move(*endpoint)};
  if (const Json* headers = fields.take("headers")) read_remote_headers(*headers, remote);
  const auto username = fields.take_string("username");
  const auto password = fields.take_string("password");
  if (username.has_value() != password.has_value()) {
    throw validation_error("reindex from remote source needs both a username and a password, or neither");
  }
  if (username) remote.log_in(*username, *password);
  for (auto [name, timeout] :
       {std::pair("connect_timeout", &remote.connect_timeout), {"socket_timeout", &remote.stall_timeout}}) {
    if (const auto text = fields.take_string(name)) *timeout = parse_duration(*text, name);
  }
  fields.finish();
  if (!is_allowed_remote(remote.authority, node_settings)) {
    throw illegal_argument("[{}] not allowlisted in reindex.remote.allowlist", remote.authority);
  }
  return remote;
}

}  // namespace troupe
