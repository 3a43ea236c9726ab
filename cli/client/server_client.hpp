#pragma once

#include <string>
#include <string_view>

#include "actors/net/http_client.hpp"
#include "base/error.hpp"
#include "base/json.hpp"

namespace troupe {

struct ServerAddress {
  std::string url = "http://127.0.0.1:9200";
  std::string ca_file;
  std::string user;
  std::string password_file;

  // How the command spells these, for its errors.
  std::string url_option = "--url";
  /// Before "user", "cacert" and "password-file".
  std::string option_prefix = "--";
  std::string password_variable = "TROUPE_PASSWORD";
};

/// The server that a subcommand talks to. Its calls block. Thread-safe.
class ServerClient {
 public:
  /// A user's password comes from the file, else from the variable, else from the terminal.
  explicit ServerClient(const ServerAddress& address);

  /// Throws only if there is no reply, or the login is refused.
  HttpReply send(std::string_view method, std::string_view target, std::string_view body = {}) const;
  /// Throws unless the reply is a success. A 429 is waited out for some seconds. A null `body` is not sent.
  Json ask(std::string_view method, std::string_view target, const Json& body = {}) const;
  /// The same, and gives the text.
  std::string ask_text(std::string_view method, std::string_view target, const Json& body = {}) const;

  const std::string& authority() const { return server_.endpoint().authority; }

 private:
  ServerAddress address_;
  HttpClient server_;
};

/// "/NAME", escaped.
std::string index_path(std::string_view index);
/// The words of a reply's `error` member, with those of its causes.
std::string server_reason(const Json& error);
/// A reply that is no success, as an error with its status and type.
Error refusal_of(const HttpReply& response);
/// The member of a reply that must have it.
const Json& reply_member(const Json& reply, std::string_view key);

}  // namespace troupe
