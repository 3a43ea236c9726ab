#include "cli/client/server_client.hpp"

#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <thread>

#include "actors/net/percent_encoding.hpp"
#include "actors/net/sockets.hpp"

namespace troupe {
namespace {

HttpEndpoint endpoint_of_url(const ServerAddress& address) {
  const std::string& url = address.url;
  // The URL is not shown, since it may hold a password.
  if (url.find('@') != std::string::npos) {
    throw illegal_argument("{} takes no user or password; give {}user, and the password in {}", address.url_option,
                           address.option_prefix, address.password_variable);
  }
  auto endpoint = HttpEndpoint::of_url(url.find("://") == std::string::npos ? "http://" + url : url);
  if (!endpoint)
    throw illegal_argument("{} [{}] is not of the form http://HOST:PORT or https://HOST:PORT", address.url_option, url);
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
  if (const char* password = std::getenv(address.password_variable.c_str())) return password;
  const std::string prompt = fmt::format("Password of {} at {}: ", address.user, address.url);
  // Without a terminal, `getpass` would take the first line of the data on standard input.
  const char* typed = std::ifstream("/dev/tty") ? ::getpass(prompt.c_str()) : nullptr;
  if (typed == nullptr) {
    throw illegal_argument("{0}user needs a password: set {1}, or give {0}password-file", address.option_prefix,
                           address.password_variable);
  }
  return typed;
}

HttpEndpoint endpoint_of(const ServerAddress& address) {
  const std::string& prefix = address.option_prefix;
  HttpEndpoint endpoint = endpoint_of_url(address);
  if (!address.ca_file.empty()) {
    if (!endpoint.tls) throw illegal_argument("{}cacert needs a {} that starts with https", prefix, address.url_option);
    endpoint.tls_context = trusting_tls_context(address.ca_file);
  }
  endpoint.stall_timeout = std::chrono::minutes(10);
  if (address.user.find(':') != std::string::npos) {
    throw illegal_argument("{0}user takes only the name; set {1}, or give {0}password-file", prefix,
                           address.password_variable);
  }
  if (!address.user.empty()) {
    endpoint.log_in(address.user, password_for(address));
  } else if (!address.password_file.empty()) {
    throw illegal_argument("{0}password-file needs {0}user", prefix);
  }
  return endpoint;
}

}  // namespace

ServerClient::ServerClient(const ServerAddress& address) : address_(address), server_(endpoint_of(address)) {}

HttpReply ServerClient::send(std::string_view method, std::string_view target, std::string_view body) const {
  HttpReply reply;
  try {
    reply = server_.send(method, target, body);
  } catch (const NoReply& error) {
    if (error.why != NoReply::Why::untrusted)
      throw io_error("{}; is the server running, and is {} right?", error.reason, address_.url_option);
    throw io_error("{}; {}cacert names the authority to trust, and the certificate must name the host", error.reason,
                   address_.option_prefix);
  }
  if (reply.status != 401) return reply;
  throw Error(401, "security_exception",
              fmt::format("the server needs a user and the right password; see {}user", address_.option_prefix));
}

std::string ServerClient::ask_text(std::string_view method, std::string_view target, const Json& body) const {
  using namespace std::chrono_literals;
  const std::string text = body.is_null() ? "" : body.dump();
  HttpReply response = send(method, target, text);
  for (auto pause = 100ms; response.status == 429 && pause < 10s; pause *= 2) {
    std::this_thread::sleep_for(pause);
    response = send(method, target, text);
  }
  if (response.status >= 300 || !response.body.starts_with('{')) throw refusal_of(response);
  return std::move(response.body);
}

Json ServerClient::ask(std::string_view method, std::string_view target, const Json& body) const {
  return Json::parse(ask_text(method, target, body));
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
