#include "cli/client/server_client.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <thread>

#include "actors/net/percent_encoding.hpp"
#include "actors/net/sockets.hpp"

namespace troupe {
namespace {

HttpEndpoint endpoint_of_url(const std::string& url) {
  // The URL is not shown, since it may hold a password.
  if (url.find('@') != std::string::npos) {
    throw illegal_argument("--url takes no user or password; give --user, and the password in TROUPE_PASSWORD");
  }
  auto endpoint = HttpEndpoint::of_url(url.find("://") == std::string::npos ? "http://" + url : url);
  if (!endpoint) throw illegal_argument("--url [{}] is not of the form http://HOST:PORT or https://HOST:PORT", url);
  return std::move(*endpoint);
}

std::string password_for(const ServerAddress& address) {
  if (!address.password_file.empty()) {
    std::ifstream file(address.password_file);
    std::string password;
    if (!std::getline(file, password)) throw io_error("cannot read a password from [{}]", address.password_file);
    if (password.ends_with('\r')) password.pop_back();
    return password;
  }
  if (const char* password = std::getenv("TROUPE_PASSWORD")) return password;
  // Without a terminal, `getpass` would take the first line of the data on standard input.
  const char* typed = std::ifstream("/dev/tty") ? ::getpass("Password: ") : nullptr;
  if (typed == nullptr) throw illegal_argument("--user needs a password: set TROUPE_PASSWORD, or give --password-file");
  return typed;
}

HttpEndpoint endpoint_of(const ServerAddress& address) {
  HttpEndpoint endpoint = endpoint_of_url(address.url);
  if (!address.ca_file.empty()) {
    if (!endpoint.tls) throw illegal_argument("--cacert needs a --url that starts with https");
    endpoint.tls_context = trusting_tls_context(address.ca_file);
  }
  endpoint.stall_timeout = std::chrono::minutes(10);
  if (address.user.find(':') != std::string::npos) {
    throw illegal_argument("--user takes only the name; set TROUPE_PASSWORD, or give --password-file");
  }
  if (!address.user.empty()) {
    endpoint.log_in(address.user, password_for(address));
  } else if (!address.password_file.empty()) {
    throw illegal_argument("--password-file needs --user");
  }
  return endpoint;
}

}  // namespace

ServerClient::ServerClient(const ServerAddress& address) : server_(endpoint_of(address)) {}

HttpReply ServerClient::send(std::string_view method, std::string_view target, std::string_view body) const {
  try {
    return server_.send(method, target, body);
  } catch (const NoReply& error) {
    const bool untrusted = error.why == NoReply::Why::untrusted;
    throw io_error("{}; {}", error.reason,
                   untrusted ? "--cacert names the authority to trust, and the certificate must name the host"
                             : "is the server running, and is --url right?");
  }
}

Json ServerClient::ask(std::string_view method, std::string_view target, const Json& body) const {
  using namespace std::chrono_literals;
  const std::string text = body.is_null() ? "" : body.dump();
  HttpReply response = send(method, target, text);
  for (auto pause = 100ms; response.status == 429 && pause < 10s; pause *= 2) {
    std::this_thread::sleep_for(pause);
    response = send(method, target, text);
  }
  if (response.status >= 300 || !response.body.starts_with('{')) throw refusal_of(response);
  return Json::parse(response.body);
}

std::string index_path(std::string_view index) {
  if (index.empty()) throw illegal_argument("the name of the index is empty");
  return '/' + percent_encoded(index);
}

std::string server_reason(const Json& error) {
  if (!error.is_object()) return error.is_string() ? error.string() : error.dump();
  const Json* reason = error.find("reason");
  std::string words = reason != nullptr && reason->is_string() ? reason->string() : error.dump();
  const Json* cause = error.find("caused_by");
  const Json* roots = error.find("root_cause");
  if (cause == nullptr && roots != nullptr && !roots->items().empty()) cause = &roots->items().front();
  std::string deeper = cause != nullptr ? server_reason(*cause) : "";
  if (deeper.starts_with(words)) return deeper;
  return words.find(deeper) != std::string::npos ? words : words + ": " + deeper;
}

Error refusal_of(const HttpReply& response) {
  if (response.status == 401) {
    return {401, "security_exception", "the server needs a user and the right password; see --user"};
  }
  Json reply;
  try {
    reply = Json::parse(response.body);
  } catch (const Error&) {
    // A proxy, or another program on that port, answers in its own way.
    reply = nullptr;
  }
  const Json* error = reply.find("error");
  if (error == nullptr) {
    return {response.status, "",
            fmt::format("the server answered {}: {}", response.status, response.body.substr(0, 200))};
  }
  const Json* type = error->find("type");
  return {response.status, type != nullptr ? type->as_string() : "", server_reason(*error)};
}

const Json& reply_member(const Json& reply, std::string_view key) {
  const Json* member = reply.find(key);
  if (member == nullptr) throw io_error("the server's reply has no [{}]; is --url right?", key);
  return *member;
}

}  // namespace troupe
